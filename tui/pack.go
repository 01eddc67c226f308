package tui

import (
	"errors"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/fsio"
	"skills-tui/termtext"
)

// pack writes a zip for upload, where the user says.
func (u *ui) pack(skill fsio.Skill) tea.Cmd {
	return background(func() (fsio.Package, error) { return fsio.Pack(skill) }, func(p fsio.Package, err error) tea.Cmd {
		if refused, ok := errors.AsType[*fsio.PackError](err); ok {
			return u.appear(u.ask("It can't be uploaded as it is", func(width int) (rows []string) {
				for _, reason := range refused.Reasons {
					rows = append(rows, hang(bad.on("✗ "), reason, width)...)
				}
				return rows
			}, answer{label: "OK"}))
		} else if err != nil {
			return u.fail("It could not be packed", err)
		}
		help := termtext.Count(p.Files, "file") + ", " + termtext.Bytes(int64(len(p.Zip))) + ", for claude.ai and its API."
		problem := func(text string) string { return unless(text != "", "give the zip a name") }
		return u.open(u.newPrompt("Pack to", help, p.Name+".zip", problem, func(file string) tea.Cmd {
			return u.writePackage(p, u.absolute(u.env.Places.Cwd, file), false)
		}))
	})
}

func (u *ui) writePackage(p fsio.Package, file string, force bool) tea.Cmd {
	return attempt(func() error { return p.WriteFile(file, force) }, func(err error) tea.Cmd {
		if _, exists := errors.AsType[*fsio.ExistsError](err); exists && !force {
			return u.open(u.ask("Overwrite the file?", paragraph(u.short(file)+" exists, and is not an earlier zip of this skill."),
				answer{label: "Cancel"}, answer{"o", "Overwrite", func() tea.Cmd { return u.writePackage(p, file, true) }}))
		} else if err != nil {
			return u.fail("The zip could not be written", err)
		}
		text := "Wrote " + u.short(file) + "."
		for _, left := range p.LeftOut {
			text += "\nLeft out " + left.Name + ": " + left.Why
		}
		for _, f := range p.Findings {
			text += "\nIn " + f.File + ": " + f.Message
		}
		return u.open(u.message("Packed", text))
	})
}

// absolute resolves a path that the user typed.
func (u *ui) absolute(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(u.env.Places.Home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
