name: Questions are answered from the documents, or not at all
turns:
  - say: Do you have parking?
    tools: [search_documents]
    hear: [free parking]
  - say: Do you take Cigna?
    hear: [Delta Dental]
  - say: Is there wifi?
    hear: [couldn't find anything]
  - say: Can I speak to a person?
    transfer: reception
