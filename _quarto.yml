project:
  type: website
  output-dir: _docs
  resources: [assets/charts.js]

format:
  html:
    theme: [default, assets/book.scss]
    html-math-method: mathml  # the other methods load scripts from the network
    toc: true
    toc-depth: 2
    highlight-style: a11y
    code-overflow: scroll
    grid: {body-width: 860px, sidebar-width: 270px, margin-width: 230px}

website:
  title: lmguide
  favicon: assets/icon.svg
  page-navigation: true
  search: true
  sidebar:
    style: docked
    contents:
      - {text: Start here, href: index.ipynb}
      - {section: Foundations, contents: 00_foundations/*.ipynb}
      - {section: Gathering data, contents: "01_data/0[1-6]_*.ipynb"}
      - {section: Cleaning data, contents: ["01_data/0[7-9]_*.ipynb", "01_data/1[0-7]_*.ipynb"]}
      - {section: Dividing and examining data, contents: ["01_data/1[89]_*.ipynb", 01_data/2*.ipynb]}
      - {section: Tokenization, contents: 02_tokenization/*.ipynb}
      - {section: Architecture, contents: 03_architecture/*.ipynb}
      - {section: Training, contents: 04_training/*.ipynb}
      - {section: Evaluation, contents: 05_evaluation/*.ipynb}
      - {section: Decoding, contents: 06_decoding/*.ipynb}
      - {section: Workflow, contents: 09_workflow/*.ipynb}
      - {section: Reference, contents: 10_reference/*}
