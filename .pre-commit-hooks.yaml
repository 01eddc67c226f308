- id: skills-tui-check
  name: Check Agent Skills
  description: Checks each skill that has a changed SKILL.md.
  entry: skills-tui check
  language: golang
  files: (?i)(^|/)SKILL\.md$
  require_serial: true
