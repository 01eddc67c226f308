package fsio

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/draft"
)

// scanned is a skill's header, and every agent's verdict on it under its folder's real name.
type scanned struct {
	draft    draft.Draft
	verdicts []agent.Verdict // by the position of the agent
}

// readHeaders reads the start of each skill's SKILL.md and puts it to the agents.
func (t scanTree) readHeaders(agents []agent.Profile) {
	inParallel(len(t.nodes), func(i int) {
		n := t.nodes[i]
		if n.main == nil {
			return
		}
		n.skill = &scanned{draft: n.header(), verdicts: make([]agent.Verdict, len(agents))}
		for j, p := range agents {
			n.skill.verdicts[j] = p.Read(n.skill.draft, filepath.Base(n.real))
		}
	})
}

// header returns as much of a skill as decides how it is listed.
func (n *scanNode) header() draft.Draft {
	path := childPath(n.real, n.main.Name())
	text, size, err := readStart(path)
	if err != nil {
		n.problem = n.main.Name() + " cannot be read: " + explain(err, path)
		return draft.Draft{}
	}
	main := draft.NewFile(n.main.Name(), text)
	main.Size = size
	if !n.main.Type().IsRegular() {
		main.Target = realPath(path)
	}
	files := []draft.File{main}
	if slices.ContainsFunc(n.children, func(e scanEdge) bool { return e.name == "agents" }) {
		if text, err := readRegular(os.OpenFile, filepath.Join(n.real, agent.Sidecar), draft.MaxHeader); err == nil {
			files = append(files, draft.NewFile(agent.Sidecar, text))
		}
	}
	return draft.New(files...)
}

// readStart returns whole lines that hold the frontmatter and the first of the body.
func readStart(path string) (text string, size int64, err error) {
	const usual, someBody = 4 << 10, 1 << 10
	f, info, err := openRegular(os.OpenFile, path)
	if err != nil {
		return "", 0, err
	}
	defer f.Close()
	size = info.Size()
	for _, most := range []int64{usual, 2 * draft.MaxHeader} {
		data := make([]byte, min(most, size))
		n, err := f.ReadAt(data, 0)
		if err != nil && err != io.EOF {
			return "", 0, err
		}
		if text = string(data[:n]); size <= most {
			break
		}
		text = text[:strings.LastIndexByte(text, '\n')+1]
		if end := strings.Index(text, "\n---"); end >= 0 && len(text)-end > someBody {
			break
		}
	}
	return text, size, nil
}

// scanStep is a folder as one path from a root reaches it.
type scanStep struct {
	node   *scanNode
	path   string
	depth  int
	links  int    // how many the path goes through
	hidden bool   // a folder on the way starts with a dot
	inside string // the skill in whose folder it lies
}

// walk visits, in order, each skill that a root's layout lets an agent find.
// It also visits what lies directly in the root and cannot be read.
func (t scanTree) walk(root agent.Root, visit func(scanStep)) {
	top := t.at(root.Path)
	if top == nil {
		return
	}
	layout := root.Layout
	entered := map[*scanNode]int{} // through how many links
	var descend func(at scanStep, rules ignoreRules)
	descend = func(at scanStep, rules ignoreRules) {
		n := at.node
		if layout.IgnoreFiles {
			for _, name := range n.ignores {
				rules = rules.with(at.path, name)
			}
		}
		isSkill := n.main != nil && (at.depth > 0 || !layout.SkipsRootFile) && (!layout.ExactName || n.main.Name() == draft.MainFile) &&
			(len(rules) == 0 || !rules.ignore(childPath(at.path, n.main.Name()), false))
		if isSkill || n.problem != "" && at.depth == 1 {
			visit(at)
		}
		if links, again := entered[n]; again && links <= at.links || len(n.children) == 0 || at.depth == layout.Depth && layout.Depth > 0 ||
			isSkill && !layout.IntoSkills && layout.Depth != 1 {
			return
		}
		entered[n] = at.links
		if isSkill && at.depth > 0 {
			at.inside = at.path
		}
		for _, edge := range n.children {
			hidden := edge.name[0] == '.'
			if hidden && !layout.Hidden || edge.link && layout.SkipsLinks || edge.name == "node_modules" && layout.SkipsNodeModules {
				continue
			}
			next := scanStep{edge.node, childPath(at.path, edge.name), at.depth + 1, at.links, at.hidden || hidden, at.inside}
			if edge.link {
				next.links++
			}
			if !rules.ignore(next.path, true) {
				descend(next, rules)
			}
		}
	}
	start := scanStep{node: top, path: root.Path}
	if top.real != root.Path {
		start.links++
	}
	descend(start, nil)
}

// sightings returns what one agent finds, in its own order, each skill once.
func (t scanTree) sightings(p agent.Profile, position int, roots []agent.Root) (found []Sighting, nodes []*scanNode) {
	seen := map[*scanNode]bool{}
	for _, root := range roots {
		t.walk(root, func(at scanStep) {
			if seen[at.node] {
				return
			}
			seen[at.node] = true
			s := Sighting{Agent: p.ID, Path: at.path, order: len(found), file: draft.MainFile, root: root.Path}
			switch folder := filepath.Base(at.path); {
			case at.node.problem != "":
				s.Verdict = agent.Verdict{Status: agent.Skipped, Cause: agent.CauseNoFile, Reason: at.node.problem, Name: folder}
			case folder == filepath.Base(at.node.real):
				s.Verdict, s.file = at.node.skill.verdicts[position], at.node.main.Name()
			default:
				s.Verdict, s.file = p.Read(at.node.skill.draft, folder), at.node.main.Name()
			}
			found, nodes = append(found, s), append(nodes, at.node)
		})
	}
	settleClashes(found, p.Layout.Clash)
	return found, nodes
}

func settleClashes(found []Sighting, rule agent.Clash) {
	byName := make(map[string][]*Sighting, len(found))
	for i := range found {
		if s := &found[i]; s.Verdict.Status != agent.Skipped {
			byName[s.Verdict.Name] = append(byName[s.Verdict.Name], s)
		}
	}
	best, rest := Wins, Loses
	switch rule {
	case agent.BothListed:
		best, rest = BothListed, BothListed
	case agent.Unpredictable:
		best, rest = Either, Either
	}
	for _, same := range byName {
		if len(same) == 1 {
			continue
		}
		if rule == agent.LastPathWins {
			slices.SortFunc(same, func(a, b *Sighting) int { return strings.Compare(strings.ToLower(b.Path), strings.ToLower(a.Path)) })
		}
		same[0].Clash, same[0].Rival = best, same[1].Path
		for _, s := range same[1:] {
			s.Clash, s.Rival, s.spare = rest, same[0].Path, rest != BothListed
		}
	}
}
