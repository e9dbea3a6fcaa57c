from manual import generated

for path, text in generated():
    path.write_text(text, encoding="utf-8")
