package fsio

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	watchQuiet   = 100 * time.Millisecond // a burst is over after this long without a change
	watchPatient = time.Second            // and is reported after this long even if it goes on
)

// Watch calls changed, from one goroutine of its own, after each burst of
// changes to the skills that Scan lists, including in folders that appear
// later. It returns once it is watching, and stops when ctx ends.
func Watch(ctx context.Context, p Places, changed func()) error {
	return watch(ctx, func() []string { return rootPaths(p.scanRoots()) }, changed)
}

// WatchSkill is Watch for one skill's folder, wherever it lies.
func WatchSkill(ctx context.Context, dir string, changed func()) error {
	return watch(ctx, func() []string { return []string{dir} }, changed)
}

func watch(ctx context.Context, roots func() []string, changed func()) error {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot follow changes on disk: %w", err)
	}
	w := &watcher{roots: roots, notifier: notifier, stirred: make(chan struct{}, 1)}
	w.relevant.Store(&watchFilter{})
	go w.listen()
	w.follow()
	go w.report(ctx, changed)
	return nil
}

type watcher struct {
	roots    func() []string
	notifier *fsnotify.Watcher
	relevant atomic.Pointer[watchFilter]
	stirred  chan struct{}
}

// watchFilter tells a change to the skills from the other traffic in a watched folder, such as home.
type watchFilter struct {
	whole   map[string]bool // folders in which any change counts
	awaited map[string]bool // single paths on the way to a skills folder
}

// listen never waits for anything else: on Windows, adding a watch blocks while an event is unread.
func (w *watcher) listen() {
	for {
		matters := false
		select {
		case err, open := <-w.notifier.Errors:
			if !open {
				return
			}
			matters = errors.Is(err, fsnotify.ErrEventOverflow) // Anything may have changed.
		case event := <-w.notifier.Events:
			f := w.relevant.Load()
			matters = f.whole[filepath.Dir(event.Name)] || f.whole[event.Name] || f.awaited[event.Name]
		}
		if matters && len(w.stirred) == 0 {
			w.stirred <- struct{}{}
		}
	}
}

func (w *watcher) report(ctx context.Context, changed func()) {
	defer w.notifier.Close()
	var due <-chan time.Time
	var since time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-due:
			due = nil
			w.follow()
			changed()
		case <-w.stirred:
			if due == nil {
				since = time.Now()
			}
			due = time.After(min(watchQuiet, watchPatient-time.Since(since)))
		}
	}
}

// follow brings the watches into line with the disk. A folder can gain another
// before its own watch starts, so it looks again until nothing is new.
func (w *watcher) follow() {
	const rounds = 4
	for range rounds {
		watched := map[string]bool{}
		for _, dir := range w.notifier.WatchList() {
			watched[dir] = true
		}
		dirs := w.plan()
		wanted := make(map[string]bool, len(dirs))
		for _, dir := range dirs {
			wanted[dir] = true
		}
		// A renamed folder must lose its old watch before it gets a new one.
		for dir := range watched {
			if !wanted[dir] {
				_ = w.notifier.Remove(dir) // It may have gone with its folder.
			}
		}
		added := false
		for _, dir := range dirs {
			// One that vanished, or is past the system's limit, mustn't stop the rest.
			if !watched[dir] && w.notifier.Add(dir) == nil {
				watched[dir], added = true, true
			}
		}
		if !added {
			return
		}
	}
}

// plan returns the folders to watch, the most important first.
func (w *watcher) plan() (dirs []string) {
	filter := &watchFilter{whole: map[string]bool{}, awaited: map[string]bool{}}
	defer w.relevant.Store(filter)
	await := func(path string) {
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			if parent := filepath.Dir(path); isDir(parent) {
				filter.awaited[realParent(path)] = true
				dirs = append(dirs, realPath(parent))
				if !strings.HasPrefix(filepath.Base(parent), ".") { // .agents and the like can be renamed too
					return
				}
			}
		}
	}
	roots := w.roots()
	for _, root := range roots {
		await(root)
	}
	// Watches are shared with every other program, and kqueue holds each file of a watched folder open.
	most := 6000
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		most = 600
	}
	for _, n := range newScanTree(roots).nodes {
		switch {
		case len(dirs) >= most, n.inSkill && (len(dirs) >= most/4 || strings.Contains(n.real, "node_modules")):
		case n.problem != "":
			await(n.real)
		default:
			filter.whole[n.real] = true
			dirs = append(dirs, n.real)
			if n.main != nil && !n.main.Type().IsRegular() {
				await(realPath(childPath(n.real, n.main.Name())))
			}
		}
	}
	return dirs
}
