- id: verify
  name: verify
  description: Check the mathematics in notes.
  entry: verify audit --force-exclude
  language: python
  files: (?i)\.(md|markdown|tex|qmd|rmd|rst|ipynb|txt)$
  # verify runs its own workers.
  require_serial: true
  # Or pre-commit would hide the warnings of a run that passes.
  verbose: true
