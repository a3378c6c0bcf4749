site_name: nx-treessl
theme:
  name: readthedocs
  highlightjs: false # it would load from another host
extra_css: [tables.css]
nav:
  - Your job:
      - A few labels: index.md
      - Node attributes: attributes.md
      - Rows with no graph: rows.md
      - Text by its meaning: text.md
      - Several tables: kinds.md
      - No labels: communities.md
      - A rare class: rare-class.md
      - A number for each node: numbers.md
      - Several labels for each node: several-labels.md
      - A daily job: daily-job.md
  - Interfaces:
      - The app: app.md
      - Notebooks: notebooks.md
      - The command line: command-line.md
      - Files and limits: files.md
      - Stored formats: formats.md
      - The NetworkX backend: backend.md
      - Large graphs: scale.md
      - API reference: api.md
  - Background:
      - Choosing a method: methods.md
      - Mathematics: mathematics.md
      - The talks' experiments: talks.md
      - Figures: figures.md
      - Architecture: architecture.md
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_section_style: list
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            members_order: source
