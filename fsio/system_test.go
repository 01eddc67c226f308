//go:build linux

package fsio

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"skills-tui/draft"
)

func TestNothingBlocksOnAFIFO(t *testing.T) {
	w := newWorld(t)
	w.lived()
	for _, fifo := range []string{demo + "/pipe", "odd/SKILL.md", "odd/.gitignore", "repo/.skills-tui.yaml"} {
		w.mkdir(filepath.Dir(fifo))
		w.must(syscall.Mkfifo(w.at(fifo), 0o644))
	}
	w.symlink("linked/SKILL.md", "../odd/SKILL.md")
	base := w.load(demo)
	pipe, _ := base.File("pipe")
	w.equal("kind", pipe.Kind, draft.Special)
	w.saved(w.Update(w.at(demo), base, base.WithBody("New.")))
	w.equal("kept", exists(w.at(demo+"/pipe")), true)
	for dir, want := range map[string]string{"odd": "not a regular file", "linked": "not a file that can be read", "odd/SKILL.md": "folder is needed"} {
		_, err := Load(w.at(dir))
		w.says(err, want)
	}
	_, err := LoadProjectSettings(w.places)
	w.says(err, "not a regular file")
	material, err := ReadMaterial([]string{w.at("odd"), w.at(demo + "/pipe")}, nil)
	w.must(err)
	w.equal("material", material.LeftOut, []LeftOut{{"odd/SKILL.md", "not a regular file"}, {"pipe", "not a regular file"}})
}

func TestNamesThatAreNotUTF8Survive(t *testing.T) {
	w := newWorld(t)
	const dir = "repo/caf\xe9/demo"
	w.write(dir+"/SKILL.md", mainText("demo", ""))
	w.write(dir+"/\xff\\.md", "odd")
	before, base := w.disk(), w.load(dir)
	w.saved(w.Update(w.at(dir), base, base.With("\xff\\.md", "edited")))
	w.saved(w.Restore(w.saved(w.Delete(w.at(dir))).Backup))
	backups, _ := w.Backups("demo")
	w.saved(w.Restore(backups[2]))
	w.equal("disk", w.disk(), before)
}

// asUser makes permissions count for the rest of a test that runs as root.
func (w *world) asUser() {
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	w.must(os.Chmod(filepath.Dir(w.top), 0o755))
	w.must(filepath.WalkDir(w.top, func(path string, _ os.DirEntry, _ error) error { return os.Lchown(path, nobody, nobody) }))
	runtime.LockOSThread() // The file system user belongs to the thread, which ends with the test.
	w.must(syscall.Setfsuid(nobody))
	w.Cleanup(func() { _ = syscall.Setfsuid(0) })
	if _, err := os.Stat(w.top); err != nil {
		w.Skipf("an ordinary user cannot reach the temporary folder: %v", err)
	}
}

func (w *world) readOnly(rel string) {
	w.must(os.Chmod(w.at(rel), 0o555))
	w.Cleanup(func() { _ = os.Chmod(w.at(rel), 0o755) })
}

func TestAReadOnlyFolderGivesAClearMessageAndNoChange(t *testing.T) {
	for _, c := range [][2]string{
		{"create", "home"}, {"replace", "repo/.agents/skills"}, {"edit", demo}, {"edit", demo + "/scripts"},
		{"move", "repo/.agents/skills"}, {"delete", "repo/.agents/skills"}, {"edit", "state"},
	} {
		t.Run(c[0], func(t *testing.T) {
			w := newWorld(t)
			w.lived()
			w.mkdir("state")
			w.asUser()
			w.readOnly(c[1])
			before := w.disk()
			_, err := scenarios()[c[0]].run(w)
			w.says(err, "permission denied", "change its permissions")
			w.equal(err.Error(), strings.Contains(err.Error(), stagePrefix), false)
			w.equal("disk", w.disk(), before)
		})
	}
}

func TestASkillsFolderInAReadOnlyParentStillTakesSaves(t *testing.T) {
	w := newWorld(t)
	w.lived()
	w.asUser()
	w.readOnly("repo/.agents")
	w.saved(scenarios()["replace"].run(w))
	w.equal("body", w.load(demo).Body(), "New.\n")
}

// inOwnMounts runs the test again in a mount namespace of its own, and is true there.
func inOwnMounts(t *testing.T) bool {
	if os.Getenv("OWN_MOUNTS") != "" {
		return true
	}
	child := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = []string{"OWN_MOUNTS=1"}
	child.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := child.CombinedOutput()
	if child.Process == nil || strings.Contains(string(out), "--- SKIP") {
		t.Skipf("this system allows no private mounts: %v %s", err, out)
	} else if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}

func TestASmallFileSystemMountedAsTheSkillsFolder(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	w := newWorld(t)
	w.lived()
	const root, moved = "home/.agents/skills", "home/.agents/skills/demo"
	w.mkdir(root)
	if err := syscall.Mount("tmpfs", w.at(root), "tmpfs", 0, "size=256k"); err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(w.at(root), 0) })
	start := w.disk()
	move := w.saved(w.Move(w.at(demo), Global))

	before, base, big := w.disk(), w.load(moved), strings.Repeat("x", 300<<10)
	_, err := w.Update(w.at(moved), base, base.With("a.md", "fits").WithBody(big))
	w.says(err, "the disk is full")
	_, err = w.Create(Target{Scope: Global, Name: "demo"}, newDraft("demo", big), &base)
	w.says(err, "the disk is full")
	w.equal("after a full disk", w.disk(), before)

	w.saved(w.Restore(move.Backup))
	w.equal("moved back", w.disk(), start)
}
