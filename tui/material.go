package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/author"
	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/termtext"
)

func (u *ui) materialSummary(focused bool) string {
	sources := u.work.Request.Material
	if len(sources)+len(u.work.LeftOut) == 0 {
		return summary("add files, folders or pasted text", focused)
	}
	size := 0
	for _, s := range sources {
		size += len(s.Text)
	}
	text := termtext.Count(len(sources), "source") + ", about " + termtext.Count(draft.Tokens(size), "token")
	if n := len(u.work.LeftOut); n > 0 {
		text += fmt.Sprintf("; %d left out", n)
	}
	return summary(text, focused)
}

// material lists what the draft will be based on, and what was left out.
type material struct {
	floating
	list
	u       *ui
	d       *describe
	removed []fsio.Material // for undo
}

func (d *describe) openMaterial() tea.Cmd { return d.u.open(&material{u: d.u, d: d}) }

func (m *material) typing() bool { return false }

func (m *material) input(msg tea.Msg) tea.Cmd {
	if paste, ok := msg.(tea.PasteMsg); ok {
		m.u.addPasted(paste.Content)
	}
	return nil
}

func (u *ui) addPasted(text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	name := "pasted text"
	for n := 2; slices.ContainsFunc(u.work.Request.Material, func(s fsio.Source) bool { return s.Name == name }); n++ {
		name = fmt.Sprint("pasted text ", n)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	u.work.AddMaterial(fsio.Material{Sources: []fsio.Source{{Name: name, Text: text}}})
}

func (m *material) remove() {
	w := m.u.work
	var gone fsio.Material
	if at := m.at - len(w.Request.Material); at < 0 {
		gone.Sources = []fsio.Source{w.Request.Material[m.at]}
		w.Request.Material = slices.Delete(slices.Clone(w.Request.Material), m.at, m.at+1)
	} else {
		gone.LeftOut = []fsio.LeftOut{w.LeftOut[at]}
		w.LeftOut = slices.Delete(slices.Clone(w.LeftOut), at, at+1)
	}
	m.removed = append(m.removed, gone)
	w.Touch()
}

func (m *material) undo() {
	last := len(m.removed) - 1
	gone := m.removed[last]
	if m.removed = m.removed[:last]; len(gone.Sources) > 0 && strings.HasPrefix(gone.Sources[0].Name, "pasted text") {
		m.u.addPasted(gone.Sources[0].Text) // a later paste may have taken its name
		return
	}
	m.u.work.AddMaterial(gone)
}

func (m *material) bindings() []binding {
	u, w := m.u, m.u.work
	m.resize(len(w.Request.Material) + len(w.LeftOut))
	return slices.Concat([]binding{
		{keys: "enter a", label: "Add a file or a folder", hint: "add", run: func() tea.Cmd { return m.pick(u.env.Places.Cwd) }},
		{keys: "d delete", label: "Remove", hint: when(m.count > 0, "remove"), why: unless(m.count > 0, "There is nothing to remove"), run: do(m.remove)},
		{keys: "u ctrl+z", label: "Undo", hint: when(len(m.removed) > 0, "undo"), why: unless(len(m.removed) > 0, "Nothing to undo"), run: do(m.undo)},
		{keys: "w", label: "See what will be sent", hint: "what is sent", run: func() tea.Cmd { return u.showSending("") }},
	}, m.list.bindings(), []binding{u.closing(m, "done")})
}

func (m *material) view(width, height int) frame {
	w := m.u.work
	width = dialogWidth(width, 84)
	sources := w.Request.Material
	m.resize(len(sources) + len(w.LeftOut))
	help := faint.wrap("Enter adds a file or a folder, and a paste adds its text. Ignored files, binaries and keys are left out, and credentials are masked.", width-4)
	rows := m.rows(min(height-3-len(help), 16), func(i int, current bool) string {
		if i < len(sources) {
			tokens := faint.on(termtext.Count(draft.Tokens(len(sources[i].Text)), "token"))
			return spread(pointer(current, true)+clipStart(termtext.Line(sources[i].Name), width-22), tokens, width-4)
		}
		left := w.LeftOut[i-len(sources)]
		return spread(pointer(current, true)+faint.on(clipStart(termtext.Line(left.Name), width/2-6)), caution.on(clip("left out: "+termtext.Line(left.Why), width/2)), width-4)
	})
	if len(rows) == 0 {
		rows = []string{"Nothing yet. Runbooks, scripts and style guides work best."}
	}
	rows = slices.Concat(rows, []string{""}, help)
	note := when(m.count > m.height, fmt.Sprintf("%d/%d", m.at+1, m.count))
	if m.d.reading > 0 {
		note = "reading…"
	}
	return frame{rows: box{heading("Material", true), faint.on(note), true}.draw(rows, width, len(rows)+2)}
}

// pick browses from dir for a file or a folder to add. A path can be typed too. The
// folder is read at once, so that keys typed ahead reach the filter and not the list beneath.
func (m *material) pick(dir string) tea.Cmd {
	u := m.u
	entries, err := os.ReadDir(dir)
	if err != nil {
		return u.fail("The folder could not be read", err)
	}
	enter := func(path string) func() tea.Cmd { return func() tea.Cmd { return m.pick(path) } }
	add := func(path string) func() tea.Cmd { return func() tea.Cmd { return m.add(path) } }
	options := []option{{label: "./", detail: "add this whole folder", run: add(dir)}, {label: "../", detail: "go up", run: enter(filepath.Dir(dir))}}
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !entry.IsDir() {
			options = append(options, option{label: entry.Name(), run: add(path)})
		} else if entry.Name() != ".git" {
			options = append(options, option{label: entry.Name() + "/", run: enter(path)})
		}
	}
	p := u.newPicker("Add from "+clipStart(strings.TrimSuffix(u.short(dir), "/")+"/", 40), "Type to search, or type a path", options)
	p.typed = func(text string) option {
		return option{label: quoted(text), detail: "add this path", run: add(u.absolute(dir, text))}
	}
	return u.open(p)
}

// quoted tells what the user typed from the choices that were offered, the best of which Enter takes.
func quoted(text string) string { return `"` + text + `"` }

func (m *material) add(path string) tea.Cmd {
	u, work := m.u, m.u.work
	if rel, inside := fsio.Below(u.env.Places.Cwd, path); inside {
		path = rel // its name is sent to the model
	}
	m.d.reading++
	return background(func() (fsio.Material, error) { return fsio.ReadMaterial([]string{path}, nil) }, func(read fsio.Material, err error) tea.Cmd {
		if m.d.reading--; err != nil {
			return u.fail("That could not be added", err)
		}
		if work.AddMaterial(read); len(read.Sources)+len(read.LeftOut) == 0 {
			u.warn("There is nothing to add in " + path)
		}
		return nil
	})
}

// showSending lists every part of the next prompt: the first draft's or, given a note, a revision's.
func (u *ui) showSending(note string) tea.Cmd {
	askedOn := u.top()
	return compute(u.work.Account(u.installed, note), func(sending author.Sending) tea.Cmd {
		if u.top() != askedOn {
			return nil
		}
		title := "What will be sent"
		if u.model.err == nil {
			title += " to " + termtext.Line(u.model.config.Host())
		}
		return u.open(u.ask(title, func(width int) []string {
			var rows []string
			for _, part := range sending.Parts {
				own := wrap(part.Label, width-14)
				own[0] = spread(own[0], faint.on(fmt.Sprint(part.Tokens)), width)
				rows = append(rows, own...)
			}
			rows = append(rows, spread(bold.on("Estimated tokens"), bold.on(fmt.Sprint(sending.Tokens)), width))
			if sending.Masked > 0 {
				rows = append(rows, "", termtext.Count(sending.Masked, "credential")+" will be masked.")
			}
			for _, left := range sending.LeftOut {
				rows = append(rows, caution.wrap("Not sent: "+left.Name+", "+left.Why, width)...)
			}
			return rows
		}, answer{label: "OK"}))
	})
}
