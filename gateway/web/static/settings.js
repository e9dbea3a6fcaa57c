// What the page remembers in the browser.

/** Read or write a setting. Browsers that block storage throw at the mere mention of it. */
export function stored(area, name, value) {
  try {
    if (value === "") window[area].removeItem(`holdless.${name}`);
    else if (value !== undefined) window[area].setItem(`holdless.${name}`, value);
    return window[area].getItem(`holdless.${name}`);
  } catch {
    return null;
  }
}
