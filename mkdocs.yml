site_name: nx-treessl
theme:
  name: readthedocs
  highlightjs: false # it would load from another host
extra_css: [tables.css]
nav:
  - Tutorial: index.md
  - Choosing a method: methods.md
  - No labels: communities.md
  - The app: app.md
  - The command line: command-line.md
  - Files and limits: files.md
  - The NetworkX backend: backend.md
  - Scale: scale.md
  - Mathematics: mathematics.md
  - The talks' experiments: talks.md
  - Figures: figures.md
  - API reference: api.md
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
