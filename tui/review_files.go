package tui

import (
	"fmt"
	"path"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/draft"
	"skills-tui/termtext"
	"skills-tui/validate"
)

// fileList is the draft's files, SKILL.md first.
func (r *review) fileList() []draft.File {
	main, _ := r.work.Draft().Main()
	others := slices.DeleteFunc(slices.Clone(r.work.Draft().Files()), func(f draft.File) bool { return f.Path == main.Path })
	r.files.resize(len(others) + 2) // the last row adds a file
	return append([]draft.File{main}, others...)
}

// pointAt puts the list's cursor on a file.
func (r *review) pointAt(path string) {
	r.files.moveTo(slices.IndexFunc(r.fileList(), func(f draft.File) bool { return f.Path == path }))
}

func (r *review) fileBindings() []binding {
	files := r.fileList()
	if r.files.at == len(files) {
		return append(r.files.bindings(), binding{keys: "enter", label: "Add a file", hint: "add", run: r.addFile})
	}
	f := files[r.files.at]
	fixed := unless(r.files.at > 0, "A skill needs its SKILL.md")
	return append(r.files.bindings(),
		binding{keys: "enter", label: "Open the file", hint: "open", run: do(func() { r.source.open(f.Path); r.focusOn(sourcePart) })},
		binding{keys: "a", label: "Add a file", hint: "add", run: r.addFile},
		binding{keys: "m", label: "Rename the file", hint: when(fixed == "", "rename"), why: fixed, run: func() tea.Cmd { return r.renameFile(f.Path) }},
		binding{keys: "d delete", label: "Remove the file", hint: when(fixed == "", "remove"), why: fixed, run: do(func() {
			r.work.Edit("removed "+f.Path, r.work.Draft().Without(f.Path))
			r.u.say("Removed " + f.Path + " from the draft. u undoes that.")
		})})
}

// pathProblem says why a file can't take a path. The file at own may keep its path, in any case.
func (r *review) pathProblem(own string) func(string) string {
	return func(path string) string {
		for _, f := range r.work.Draft().Files() {
			if f.Path != own && (strings.EqualFold(f.Path, path) || strings.HasPrefix(f.Path, path+"/") || strings.HasPrefix(path, f.Path+"/")) {
				return "the skill already has " + f.Path
			}
		}
		return validate.PathProblem(path, r.work.Dir == "")
	}
}

const pathHelp = "Such as scripts/check.py, references/api.md or assets/template.md."

func (r *review) addFile() tea.Cmd {
	return r.u.open(r.u.newPrompt("Add a file", pathHelp, "", r.pathProblem(""), func(path string) tea.Cmd {
		r.work.Edit("added "+path, r.work.Draft().With(path, ""))
		r.source.open(path)
		r.pointAt(path)
		r.focusOn(sourcePart)
		r.isTyping = true
		return nil
	}))
}

func (r *review) renameFile(from string) tea.Cmd {
	return r.u.open(r.u.newPrompt("Rename the file", pathHelp, from, r.pathProblem(from), func(to string) tea.Cmd {
		if err := r.apply("renamed "+from, func(d draft.Draft) (draft.Draft, error) { return d.Rename(from, to) }); err != nil {
			return r.u.fail("The file could not be renamed", err)
		}
		if r.source.path == from {
			r.source.open(to)
		}
		r.pointAt(to)
		return nil
	}))
}

// fileRows draws the files under their folders.
func (r *review) fileRows(width, height int) []string {
	files, focused := r.fileList(), r.focus == filesPart
	var rows []string
	folder, from := "", 0
	for i := max(r.files.at-height, 0); i < min(r.files.at+height, len(files)+1); i++ {
		lead := pointer(i == r.files.at && focused, focused)
		if i == r.files.at {
			from = len(rows)
		}
		if i == len(files) {
			rows = append(rows, lead+faint.on("+ add a file"))
			break
		}
		dir, name := path.Split(files[i].Path)
		if dir != folder && dir != "" {
			rows = append(rows, "  "+faint.on(clipStart(termtext.Line(dir), width-2)))
		}
		folder = dir
		rows = append(rows, r.fileRow(lead+when(dir != "", "  "), name, files[i], width))
	}
	r.files.height = height
	r.filesScroll.show(from, from+2, height)
	return r.filesScroll.window(rows, height)
}

func (r *review) fileRow(lead, name string, f draft.File, width int) string {
	note := ""
	if i := slices.IndexFunc(r.checks.Findings, func(found validate.Finding) bool { return found.File == f.Path }); i >= 0 {
		letter, colour := severityMark(r.checks.Findings[i].Severity)
		note = colour.on(letter)
	}
	if width > 40 {
		note += faint.on(fmt.Sprintf("%10s", termtext.Bytes(f.Size)))
	}
	if name = termtext.Line(name); f.Path == r.source.path {
		name = bold.on(name)
	}
	return spread(lead+name, note, width)
}
