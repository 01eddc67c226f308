package cli

import (
	"archive/zip"
	"fmt"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"skills-tui/fsio"
)

func TestKeeping(t *testing.T) {
	runScripts(t, "keeping", scriptCommands{"ziplist": zipList, "change": changeSkill})
}

// zipList prints the mode and name of each entry in a zip.
func zipList(ts *testscript.TestScript, _ bool, args []string) {
	archive, err := zip.OpenReader(ts.MkAbs(args[0]))
	ts.Check(err)
	defer archive.Close()
	for _, f := range archive.File {
		fmt.Fprintf(ts.Stdout(), "%o %s\n", f.Mode(), f.Name)
	}
}

// changeSkill does what only the screens offer: "change DIR delete" or "change DIR body TEXT".
func changeSkill(ts *testscript.TestScript, _ bool, args []string) {
	places, err := fsio.Locate(ts.MkAbs("."), ts.Getenv)
	ts.Check(err)
	skill, err := fsio.Load(ts.MkAbs(args[0]))
	ts.Check(err)
	if store := fsio.NewStore(places); args[1] == "delete" {
		_, err = store.Delete(skill.Dir)
	} else {
		_, err = store.Update(skill.Dir, skill.Draft, skill.Draft.WithBody(args[2]))
	}
	ts.Check(err)
}
