package fsio

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// maxScanned ends a search that a link has led into a very large tree. The deepest folders are the ones missed.
const maxScanned = 200_000

// scanNode is one real folder, read once however many agents and links reach it.
type scanNode struct {
	real     string
	children []scanEdge
	main     fs.DirEntry // its SKILL.md
	ignores  []string    // its ignore files
	problem  string      // why it could not be read
	inSkill  bool        // first reached below a skill's folder
	skill    *scanned
}

type scanEdge struct {
	name string
	link bool
	real string
	node *scanNode
}

// scanTree holds every folder below some roots.
type scanTree struct {
	byReal map[string]*scanNode
	nodes  []*scanNode // the shallowest first
}

// newScanTree lists folders level by level, each level in parallel.
func newScanTree(roots []string) scanTree {
	t := scanTree{byReal: map[string]*scanNode{}}
	for _, root := range roots {
		if isDir(root) {
			t.add(realPath(root), false)
		}
	}
	for done := 0; done < len(t.nodes); {
		level := t.nodes[done:]
		done = len(t.nodes)
		inParallel(len(level), func(i int) { level[i].list() })
		for _, n := range level {
			if len(t.nodes) > maxScanned {
				n.children = nil
			}
			for i, edge := range n.children {
				n.children[i].node = t.add(edge.real, n.inSkill || n.main != nil)
			}
		}
	}
	return t
}

func (t *scanTree) add(real string, inSkill bool) *scanNode {
	n := t.byReal[real]
	if n == nil {
		n = &scanNode{real: real, inSkill: inSkill}
		t.byReal[real] = n
		t.nodes = append(t.nodes, n)
	}
	return n
}

func (t scanTree) at(path string) *scanNode {
	if !isDir(path) {
		return nil
	}
	return t.byReal[realPath(path)]
}

func (n *scanNode) list() {
	entries, err := os.ReadDir(n.real)
	if err != nil {
		n.problem = "its folder cannot be read: " + explain(err, n.real)
		if isLink(n.real) {
			n.problem = "it is a link that leads back to itself"
		} else if !exists(n.real) {
			n.problem = "it is a link to " + n.real + ", which is not there"
		}
	}
	n.main = mainEntry(entries)
	realDirs := map[string]string{}
	for _, e := range entries {
		name := e.Name()
		switch path := childPath(n.real, name); {
		case name == ".git" || strings.HasPrefix(name, stagePrefix):
		case name == ".gitignore" || name == ".ignore" || name == ".fdignore":
			n.ignores = append(n.ignores, name)
		case e.IsDir():
			n.children = append(n.children, scanEdge{name: name, real: path})
		case e.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 && (n.main == nil || name != n.main.Name()):
			// A link to a folder above would widen the search instead of deepening it.
			if target, ok := linkedFolder(path, realDirs); ok && !within(target, n.real) {
				n.children = append(n.children, scanEdge{name: name, link: true, real: target})
			}
		}
	}
}

// linkedFolder resolves a link unless it leads to a file. Thousands of links
// may point into one folder, so realDirs keeps those that are already resolved.
func linkedFolder(link string, realDirs map[string]string) (real string, ok bool) {
	if target, err := os.Readlink(link); err == nil && target == filepath.Clean(target) {
		target = followLink(filepath.Dir(link), target)
		if info, err := os.Lstat(target); err == nil && info.IsDir() && target != filepath.Dir(target) {
			dir := filepath.Dir(target)
			if realDirs[dir] == "" {
				realDirs[dir] = realPath(dir)
			}
			return childPath(realDirs[dir], filepath.Base(target)), true
		}
	}
	info, err := os.Stat(link)
	if errors.Is(err, syscall.ELOOP) {
		return link, true
	}
	return realPath(link), err != nil || info.IsDir()
}

// childPath is filepath.Join for a clean folder and one name, without the cleaning.
func childPath(dir, name string) string {
	return strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + name
}

func inParallel(n int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}
