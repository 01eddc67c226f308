package fsio

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	backupsKept  = 10
	manifestName = "backup.json"
)

// Backup is a zip of how some paths stood before one change. Restoring it
// undoes that change.
type Backup struct {
	ID      string // short and unique
	Name    string // the skill's folder name
	Dir     string // where the skill was
	Project string // the project that Dir lay in, or ""
	Action  string // what followed: save, edit, delete, rename, restore and so on
	Time    time.Time
	Items   []BackupItem
	File    string
	Err     error // why it cannot be restored
}

// BackupItem is one path that a restore puts back as it was.
type BackupItem struct {
	Path   string
	Absent bool // nothing was there, so a restore removes it

	// untouched are files below Path that the change left alone and the backup
	// lacks, being too large to copy at every edit. A restore leaves them too.
	untouched []verbatim
}

type manifest struct {
	Version int            `json:"version"`
	Name    verbatim       `json:"name"`
	Dir     verbatim       `json:"dir"`
	Project verbatim       `json:"project,omitempty"`
	Action  string         `json:"action"`
	Time    time.Time      `json:"time"`
	Items   []manifestItem `json:"items"`
}

type manifestItem struct {
	Path      verbatim   `json:"path"`
	Absent    bool       `json:"absent,omitempty"`
	Untouched []verbatim `json:"untouched,omitempty"`
}

// itemName is where a backup's item is in its zip.
func itemName(index int, item BackupItem) string {
	return strconv.Itoa(index) + "/" + filepath.Base(item.Path)
}

func (c *change) writeBackup() error {
	b := &c.backup
	b.Time = time.Now()
	if b.Project == "" && c.places.scopeOf(b.Dir) == Project {
		b.Project = realPath(c.places.Project)
	}
	// Each skill has a folder of its own, so two of one name don't crowd each other out.
	dir := c.statePath("backups", digest(realPath(b.Dir))[:16])
	// Files are numbered because the clock can go backwards.
	number := 1
	if files := backupFiles(dir); len(files) > 0 {
		_, _ = fmt.Sscanf(filepath.Base(files[len(files)-1]), "%d-", &number)
		number++
	}
	b.ID = digest(c.id)[:8]
	file := filepath.Join(dir, fmt.Sprintf("%08d-%s.zip", number, b.ID))
	c.journal.Backup = verbatim(file)
	if err := c.recordPlanning(); err != nil {
		return err
	}
	if err := writePrivate(file, c.zipBackup); err != nil {
		return failed("back up "+b.Name+" to", c.statePath("backups"), err)
	}
	b.File = file
	return nil
}

func (c *change) zipBackup(w io.Writer) error {
	b, archive := c.backup, zip.NewWriter(w)
	m := manifest{formatVersion, verbatim(b.Name), verbatim(b.Dir), verbatim(b.Project), b.Action, b.Time, nil}
	for i, item := range b.Items {
		m.Items = append(m.Items, manifestItem{verbatim(item.Path), item.Absent, item.untouched})
		if err := c.kept[i].zip(archive, itemName(i, item)); err != nil {
			return err
		}
	}
	data, err := json.MarshalIndent(m, "", "  ")
	if err == nil {
		err = c.checkpoint("write backup")
	}
	if err == nil {
		index := fileNode(".", string(data), ownerFile)
		index.modified = b.Time
		err = tree{index}.zip(archive, manifestName)
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

// zip adds the tree to an archive under a name.
func (t tree) zip(archive *zip.Writer, name string) error {
	for _, n := range t {
		header := &zip.FileHeader{Name: path.Join(name, n.path), Method: zip.Deflate, Modified: n.modified}
		if header.SetMode(n.mode); n.mode.IsDir() {
			header.Name += "/"
		}
		w, err := archive.CreateHeader(header)
		if err == nil && n.isLink() {
			_, err = io.WriteString(w, n.target)
		} else if err == nil && n.open != nil {
			err = n.copyTo(w)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unzip is a whole archive as a list of nodes, which read from it while it is open.
func unzip(archive *zip.Reader) (tree, error) {
	var t tree
	for _, f := range archive.File {
		n := node{path: strings.TrimSuffix(f.Name, "/"), mode: f.Mode(), modified: f.Modified}
		if !n.mode.IsDir() {
			n.open = f.Open
		}
		if n.isLink() {
			var target strings.Builder
			if err := n.copyTo(&target); err != nil {
				return nil, err
			}
			n.target, n.open = target.String(), nil
		}
		t = append(t, n)
	}
	return t, nil
}

// backupFiles lists one skill's backups, oldest first.
func backupFiles(dir string) []string {
	var files []string
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if filepath.Ext(e.Name()) == ".zip" {
			files = append(files, filepath.Join(dir, e.Name()))
		}
	}
	return files
}

func pruneBackups(dir string) {
	files := backupFiles(dir)
	for _, file := range files[:max(0, len(files)-backupsKept)] {
		if _, newer := errors.AsType[*VersionError](readBackup(file).Err); !newer {
			_ = os.Remove(file)
		}
	}
}

// Backups lists the backups that concern a skill's name, before or after a
// rename, newest first. The empty name lists them all, unreadable ones too.
func (s *Store) Backups(name string) ([]Backup, error) {
	dirs, err := os.ReadDir(s.statePath("backups"))
	if err != nil && !absent(err) {
		return nil, failed("read", s.statePath("backups"), err)
	}
	var backups []Backup
	for _, dir := range dirs {
		var later Backup
		for _, file := range slices.Backward(backupFiles(s.statePath("backups", dir.Name()))) {
			b := readBackup(file)
			if !later.Time.IsZero() && b.Time.After(later.Time) {
				b.Time = later.Time // The clock was put back in between.
			}
			later = b
			if name == "" || b.Name == name || slices.ContainsFunc(b.Items, func(i BackupItem) bool { return filepath.Base(i.Path) == name }) {
				backups = append(backups, b)
			}
		}
	}
	slices.SortStableFunc(backups, func(a, b Backup) int { return b.Time.Compare(a.Time) })
	return backups, nil
}

func readBackup(file string) Backup {
	var m manifest
	var data []byte
	archive, err := zip.OpenReader(file)
	if err == nil {
		defer archive.Close()
		data, err = fs.ReadFile(archive, manifestName)
	}
	if err == nil {
		// A later version may still say whose backup it is.
		_ = json.Unmarshal(data, &m)
		err = decodeState(file, data, &m)
	}
	b := Backup{Name: string(m.Name), Dir: string(m.Dir), Project: string(m.Project), Action: m.Action, Time: m.Time, File: file}
	_, b.ID, _ = strings.Cut(strings.TrimSuffix(filepath.Base(file), ".zip"), "-")
	b.Err = failed("read the backup", file, err)
	for _, item := range m.Items {
		b.Items = append(b.Items, BackupItem{string(item.Path), item.Absent, item.Untouched})
	}
	return b
}
