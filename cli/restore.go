package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"skills-tui/fsio"
	"skills-tui/termtext"
	"skills-tui/workflow"
)

func (a *app) restoreCommand() *cobra.Command {
	var id string
	var list bool
	cmd := &cobra.Command{
		Use:   "restore [NAME]",
		Short: "List backups, or bring one back",
		Long: "Without a name, list the backups. With one, undo the last change to that skill, or the change that --id names.\n" +
			"A restore is backed up like any change, so running it again undoes it. The last ten backups of each skill are kept.",
		Example: "  skills-tui restore\n  skills-tui restore deploy\n  skills-tui restore deploy --list\n  skills-tui restore --id 3fa9c2d1",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			env, err := a.bareEnv()
			if err != nil {
				return err
			}
			name := strings.Join(args, "")
			if list && id != "" {
				return usagef("--list changes nothing and --id restores: give one of them")
			}
			if list || len(args) == 0 && id == "" {
				return a.listBackups(env, name)
			}
			if name+id == "" {
				return usagef("the name is empty: give a skill's name, or none to list the backups")
			}
			return a.restore(env, name, id)
		},
	}
	cmd.Flags().StringVar(&id, "id", "", "bring back this backup instead of the newest")
	cmd.Flags().BoolVar(&list, "list", false, "list the skill's backups and change nothing")
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}

type backupJSON struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Path    string    `json:"path"`
	Before  string    `json:"before"`
	Time    time.Time `json:"time"`
	File    string    `json:"file"`
	Problem string    `json:"problem,omitempty"`
}

func describeBackup(b fsio.Backup) backupJSON {
	out := backupJSON{ID: b.ID, Name: b.Name, Path: b.Dir, Before: b.Action, Time: b.Time, File: b.File}
	if b.Err != nil {
		out.Problem = b.Err.Error()
	}
	return out
}

func (a *app) listBackups(env *workflow.Env, name string) error {
	backups, err := env.Store.Backups(name)
	if err != nil {
		return err
	}
	if a.json {
		described := []backupJSON{}
		for _, b := range backups {
			described = append(described, describeBackup(b))
		}
		return a.printJSON(map[string]any{"version": 1, "backups": described})
	}
	if len(backups) == 0 {
		a.notef("No backups. One is made whenever a skill is edited, replaced, moved or deleted.")
		return nil
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tWHEN\tBEFORE\tPATH")
	for _, b := range backups {
		if b.Err != nil {
			a.notef("%v", b.Err)
			continue
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", b.ID, termtext.Line(b.Name), b.Time.Local().Format(time.DateTime), b.Action, termtext.Line(env.Places.Short(b.Dir)))
	}
	err = table.Flush()
	a.printf("%s", out.String())
	return err
}

func findBackup(store *fsio.Store, name, id string) (fsio.Backup, error) {
	if id == "" {
		return store.Latest(name)
	}
	backups, err := store.Backups(name)
	if i := slices.IndexFunc(backups, func(b fsio.Backup) bool { return b.ID == id }); i >= 0 {
		return backups[i], nil
	} else if err == nil {
		err = refusef("not_found", "there is no such backup as %q: 'skills-tui restore' lists them", strings.TrimSpace(name+" "+id))
	}
	return fsio.Backup{}, err
}

func (a *app) restore(env *workflow.Env, name, id string) error {
	if err := env.Writable(); err != nil {
		return err
	}
	// An undone save takes its backup with it, so this comes before choosing one.
	if err := env.Store.Recover(); err != nil {
		return err
	}
	b, err := findBackup(env.Store, name, id)
	if err != nil {
		return err
	}
	saved, err := env.Store.Restore(b)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(map[string]any{"version": 1, "restored": describeBackup(b), "undo": saved.Backup.ID})
	case saved.Backup.ID == "":
		a.printf("%s is already as it was in that backup.\n", termtext.Line(b.Name))
		return nil
	}
	a.printf("Restored %s to how it was before the %s of %s\n", termtext.Line(b.Name), b.Action, b.Time.Local().Format(time.DateTime))
	for _, item := range b.Items {
		did := "restored"
		if item.Absent {
			did = "removed "
		}
		a.printf("  %s  %s\n", did, termtext.Line(env.Places.Short(item.Path)))
	}
	a.printf("To undo: skills-tui restore --id %s\n", saved.Backup.ID)
	return nil
}
