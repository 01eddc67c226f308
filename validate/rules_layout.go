package validate

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/termtext"
)

// Limits for a new draft.
const (
	maxMainBytes  = 64 << 10
	maxFileBytes  = 256 << 10
	maxTotalBytes = 1 << 20
	maxNewFiles   = 20
)

func layoutRules() []Rule {
	isNew := Options{New: true}
	adding := func(words string, count, size int) Example {
		return described(words, func(d draft.Draft) draft.Draft {
			for i := range count {
				d = d.With("assets/"+strconv.Itoa(i)+".txt", strings.Repeat("x", size))
			}
			return d
		}).under(isNew)
	}
	return []Rule{{
		ID: "body-empty", Severity: Warning, InNewDraft: Error, check: checkBodyEmpty,
		Summary: "There are no instructions",
		Why:     "The format allows it, but an agent that loads the skill learns nothing.",
		advice:  "Write the steps that the agent should follow.",
		Bad:     whole(exampleHeader), Good: body("1. Group the changes by kind."),
	}, {
		ID: "skill-size", Severity: Warning, InNewDraft: Error, needs: theHeader, refusedBy: agent.Alisio, check: checkSkillSize,
		Summary: "SKILL.md is over 64 KB",
		Why:     "Alisio skips a larger file, and every other agent puts all of it in the context.",
		advice:  "Move detail to files in references/, and say when to read each.",
		Bad:     described("a SKILL.md of 70 KB", func(d draft.Draft) draft.Draft { return d.WithBody(strings.Repeat("Be brief.\n", 7<<10)) }),
		Good:    unchanged("a SKILL.md of 4 KB"),
	}, {
		ID: "skill-nested", Severity: Warning, InNewDraft: Error, check: checkNestedSkill,
		Summary: "There is a second SKILL.md inside the skill",
		Why:     "Codex and OpenCode list it as a skill of its own, and the upload to claude.ai refuses the zip.",
		advice:  "Codex and OpenCode list it as another skill. Rename it or move it out.",
		Bad:     body("Draft the notes.").with("backup/SKILL.md", ""), Good: body("Draft the notes.").with("assets/skill-template.md", ""),
	}, {
		ID: "file-path", Severity: Off, InNewDraft: Error, check: checkFilePaths,
		Summary: "A new draft's file has a path that isn't allowed",
		Why: "A new draft keeps its files in scripts/, references/ or assets/, at most one folder deeper, under plain names that work on every system. " +
			"agents/openai.yaml and evals/*.json are allowed too.",
		advice: "Rename the file, as in references/style.md, or remove it.",
		Bad:    body("Draft the notes.").with("../style.md", "").under(isNew), Good: body("Draft the notes.").with("references/style.md", "").under(isNew),
	}, {
		ID: "file-clash", Severity: Warning, InNewDraft: Error, check: checkFileClash,
		Summary: "Two paths can't both exist on every disk",
		Why:     "On macOS and Windows, names that differ only in letter case are the same file, so one overwrites the other.",
		advice:  "Rename one of them.",
		Bad:     body("Draft the notes.").with("assets/Logo.svg", "").with("assets/logo.svg", ""), Good: body("Draft the notes.").with("assets/logo.svg", ""),
	}, {
		ID: "file-link", Severity: Warning, InNewDraft: Error, check: checkFileLinks,
		Summary: "A file is a link out of the skill, or is no regular file",
		Why:     "It doesn't survive a copy or an upload, and a link can make the agent read a private file.",
		advice:  "It doesn't survive a copy or an upload. Put a regular file in its place.",
		Bad: described("references/style.md -> ../../style.md", func(d draft.Draft) draft.Draft {
			return d.WithFile(draft.File{Path: "references/style.md", Kind: draft.Link, Target: "../../style.md"})
		}),
		Good: body("Draft the notes.").with("references/style.md", ""),
	}, {
		ID: "file-limits", Severity: Off, InNewDraft: Error, check: checkFileLimits,
		Summary: "A new draft has over 20 extra files, 256 KB in one or 1 MB in all",
		Why:     "A draft should stay small enough to read before it is saved. Larger files can be added to the folder afterwards.",
		advice:  "Trim the draft. Larger files can be added to the folder after saving.",
		Bad:     adding("21 files in assets/", 21, 1), Good: adding("20 files in assets/", 20, 1),
	}, {
		ID: "file-text", Severity: Warning, InNewDraft: Error, check: checkFileText,
		Summary: "A document or script is not UTF-8 text",
		Why:     "Agents read it garbled. In a new draft every file must be text, so that all of it can be read before it is saved.",
		advice:  "Save it as UTF-8, or remove it. Images and other binary files can be added to a skill once it is saved.",
		Bad:     described("references/style.md, saved as Windows-1252", func(d draft.Draft) draft.Draft { return d.With("references/style.md", "Caf\xe9") }),
		Good:    body("Draft the notes.").with("references/style.md", ""),
	}}
}

// PathProblem says why a file beside SKILL.md can't have this path, or returns "".
// A skill that already exists may keep files anywhere inside its folder.
func PathProblem(name string, isNew bool) string {
	parts := strings.Split(name, "/")
	switch {
	case name == "":
		return "the path is empty"
	case name[0] == '/' || len(name) > 1 && name[1] == ':':
		return "the path must be relative to the skill"
	case strings.Contains(name, `\`):
		return "the path must use forward slashes"
	case strings.EqualFold(name, draft.MainFile):
		return "that name is taken by SKILL.md"
	}
	for _, part := range parts {
		if problem := elementProblem(part, isNew); problem != "" {
			return problem
		}
	}
	switch {
	case !isNew, name == agent.Sidecar, len(parts) == 2 && parts[0] == "evals" && path.Ext(name) == ".json":
	case len(parts) == 1 || !oneOf(parts[0], bundleFolders):
		return "the file must be in scripts/, references/ or assets/"
	case len(parts) > 3:
		return "the path has more than one subfolder"
	}
	return ""
}

func elementProblem(part string, isNew bool) string {
	const longest = 255
	stem, _, _ := strings.Cut(lowerASCII(part), ".")
	switch {
	case part == "":
		return "the path has an empty part"
	case part == "." || part == "..":
		return "the path can't hold " + strconv.Quote(part)
	case strings.EqualFold(part, ".git"):
		return "the path can't lead into .git"
	case len(part) > longest:
		return fmt.Sprintf("a name in the path is over %d bytes", longest)
	case !utf8.ValidString(part) || strings.ContainsFunc(part, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return "the path holds an invisible character"
	case !isNew:
		return ""
	case part[0] == '.':
		return "the path has a hidden name"
	case part[0] == '-' || part[len(part)-1] == '.':
		return "a name can't start with a hyphen or end with a dot"
	case oneOf(stem, "con|prn|aux|nul") || len(stem) == 4 && oneOf(stem[:3], "com|lpt") && isDigit(stem[3]):
		return "Windows reserves the name " + strconv.Quote(stem)
	}
	for _, r := range part {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("._-", r) {
			return fmt.Sprintf("the path can't hold %q", r)
		}
	}
	return ""
}

func checkFilePaths(p *pass) {
	for _, f := range p.others() {
		if problem := PathProblem(f.Path, true); problem != "" {
			p.about(f.Path, "%s", problem)
		}
	}
}

func checkBodyEmpty(p *pass) {
	if p.doc.Header.Start > 0 && strings.TrimSpace(p.draft.Body()) == "" {
		p.at(lineAt(p.doc.Text, p.doc.Header.End), "there are no instructions after the frontmatter")
	}
}

func checkSkillSize(p *pass) {
	if p.main.Size > maxMainBytes {
		f := p.about(p.main.Path, "SKILL.md is %s, over 64 KB", termtext.Bytes(p.main.Size))
		if lineCount(p.main.Data) > maxLines {
			f.Advice += fmt.Sprintf(" Links and code blocks are checked in the first %d lines only.", maxLines)
		}
	}
}

func checkNestedSkill(p *pass) {
	for _, f := range p.others() {
		if path.Base(f.Path) == draft.MainFile {
			p.about(f.Path, "%s is a second skill inside this one", clip(f.Path))
		}
	}
}

func checkFileClash(p *pass) {
	seen := map[string]string{}
	for _, f := range p.draft.Files() {
		if p.tree().folders[f.Path] {
			p.about(f.Path, "%s is both a file and a folder", clip(f.Path))
		}
		for name := f.Path; name != "." && name != "/"; name = path.Dir(name) {
			other, taken := seen[foldPath(name)]
			if seen[foldPath(name)] = name; taken && other != name {
				p.about(f.Path, "%s differs from %s only in case", clip(name), clip(other))
			}
			if taken {
				break
			}
		}
	}
}

func checkFileLinks(p *pass) {
	for _, f := range p.others() {
		target := path.Join(path.Dir(f.Path), f.Target)
		switch {
		case f.Kind == draft.Special:
			p.about(f.Path, "%s is not a regular file", clip(f.Path))
		case f.Kind != draft.Link || isHousekeeping(f.Path) && !p.New:
		case path.IsAbs(f.Target) || strings.HasPrefix(target+"/", "../") || p.New:
			p.about(f.Path, "%s is a link to %s", clip(f.Path), clip(f.Target))
		case !p.tree().has(target):
			p.about(f.Path, "%s links to %s, which isn't there", clip(f.Path), clip(f.Target))
		}
	}
}

func checkFileLimits(p *pass) {
	files, total := p.others(), p.main.Size
	for _, f := range files {
		if total += f.Size; f.Size > maxFileBytes {
			p.about(f.Path, "the file is %s; the limit is 256 KB", termtext.Bytes(f.Size))
		}
	}
	if len(files) > maxNewFiles {
		p.about(p.main.Path, "there are %d extra files; the limit is %d", len(files), maxNewFiles)
	}
	if total > maxTotalBytes {
		p.about(p.main.Path, "the files come to %s; the limit is 1 MB", termtext.Bytes(total))
	}
}

func checkFileText(p *pass) {
	for _, f := range p.others() {
		meantAsText := oneOf(path.Ext(f.Path), ".md|.sh|.py") && !isHousekeeping(f.Path) && !isSample(f)
		if f.Kind == draft.Binary && meantAsText || p.New && (f.Kind == draft.Binary || f.Kind == draft.Unread) {
			p.about(f.Path, "the file is not UTF-8 text")
		}
	}
}
