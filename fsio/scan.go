package fsio

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/draft"
)

// Installed is one skill on this machine, however many links reach it.
type Installed struct {
	Name        string // its name field, else its folder's name
	Description string // on one line
	Dir         string // the most direct path to it
	RealDir     string // with every link resolved
	Scope       Scope
	Links       []string   // the other paths that reach it
	Inside      string     // the skill in whose folder it lies, if any
	Agents      []Sighting // one for each agent that finds it, in the order of agent.All
	Problem     string     // why it is broken, wherever it lies
	Disabled    bool
	Cost        agent.Cost // OnDemand is not measured, since only the header is read
}

// Clash is how a skill fares against another of the same name.
type Clash string

// The outcomes of a clash.
const (
	Wins       Clash = "wins"
	Loses      Clash = "loses"
	BothListed Clash = "both"
	Either     Clash = "either" // the agent takes one of them, not always the same
)

// Sighting is one agent's finding of a skill.
type Sighting struct {
	Agent   agent.ID
	Path    string // the folder through which it finds the skill
	Verdict agent.Verdict
	Clash   Clash  // "" when no other skill has the name
	Rival   string // the folder of the winner or, for the winner, of the runner-up

	order      int
	root, file string
	spare      bool // another copy takes its place in the index
}

// Loads reports whether the agent can use the skill: it is neither skipped nor shadowed.
func (s Sighting) Loads() bool { return s.Verdict.Status != agent.Skipped && s.Clash != Loses }

// Sighting returns how an agent finds the skill, if it does.
func (s Installed) Sighting(id agent.ID) (Sighting, bool) {
	for _, sighting := range s.Agents {
		if sighting.Agent == id {
			return sighting, true
		}
	}
	return Sighting{}, false
}

// SeenBy returns the agents that load the skill.
func (s Installed) SeenBy() []agent.ID {
	var ids []agent.ID
	for _, sighting := range s.Agents {
		if sighting.Loads() {
			ids = append(ids, sighting.Agent)
		}
	}
	return ids
}

// Hidden reports whether the skill keeps itself out of an agent's index, to be called only by the user.
func (s Installed) Hidden() bool {
	return slices.ContainsFunc(s.Agents, func(seen Sighting) bool { return seen.Verdict.Hidden })
}

// Scan lists every skill in every agent's project and user folders, and the
// disabled ones, sorted by name with the project's first. It reads only the
// start of each SKILL.md. What cannot be read is listed with its Problem.
func Scan(p Places) []Installed {
	agents, roots := append(agent.All(), agent.Portable()), p.scanRoots()
	tree := newScanTree(rootPaths(roots))
	tree.readHeaders(agents)

	// The shelves are walked while the agents are.
	found, nodes := make([][]Sighting, len(agents)), make([][]*scanNode, len(agents))
	var shelved map[*scanNode]*shelvedSkill
	inParallel(len(agents), func(i int) {
		if agents[i].ID == "" {
			shelved = tree.shelve(roots)
		} else {
			found[i], nodes[i] = tree.sightings(agents[i], i, agents[i].Roots(p.AgentEnv()))
		}
	})
	for i := range agents {
		for j, n := range nodes[i] {
			s := shelved[n]
			if s == nil { // its root appeared between the two walks
				continue
			}
			if s.Agents == nil {
				s.Agents = make([]Sighting, 0, len(agents)-i-1)
			}
			s.Agents = append(s.Agents, found[i][j])
		}
	}

	skills := make([]Installed, 0, len(shelved))
	for n, s := range shelved {
		if len(s.Agents) > 0 || !s.obscure {
			s.Disabled = s.Disabled && len(s.Agents) == 0
			skills = append(skills, n.describe(s.Installed))
		}
	}
	sortInstalled(skills)
	return skills
}

// ScanFor lists what one agent finds, in its own order. [agent.Portable], which
// has no folders of its own, searches every agent's, the project's first.
func ScanFor(p Places, reader agent.Profile) []Installed {
	roots := reader.Roots(p.AgentEnv())
	for _, s := range p.scanRoots() {
		if reader.ID == "" && !s.disabled {
			roots = append(roots, agent.Root{Path: s.path, Layout: reader.Layout})
		}
	}
	return scanAs(reader, roots)
}

// ScanDir lists what one agent would find if dir were its only skills folder.
func ScanDir(dir string, p agent.Profile) ([]Installed, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, failed("read", dir, err)
	}
	folder, err := openFolder(abs)
	if err != nil {
		return nil, failed("read", dir, err)
	}
	_ = folder.Close()
	layout := p.Layout
	layout.SkipsRootFile = false // the folder may be one skill
	return scanAs(p, []agent.Root{{Path: abs, Layout: layout}}), nil
}

func scanAs(reader agent.Profile, roots []agent.Root) []Installed {
	var paths []string
	for _, root := range roots {
		paths = append(paths, root.Path)
	}
	tree := newScanTree(paths)
	tree.readHeaders([]agent.Profile{reader})
	found, nodes := tree.sightings(reader, 0, roots)
	skills := make([]Installed, len(found))
	for i, n := range nodes {
		skills[i] = n.describe(Installed{Dir: found[i].Path, Agents: found[i : i+1 : i+1]})
	}
	return skills
}

// Entries returns the skills that an agent would put in its index, in its own
// order. Each path starts below the skills folder, as in NAME/SKILL.md.
func Entries(skills []Installed, id agent.ID) []agent.Entry {
	var found []Sighting
	for _, skill := range skills {
		if s, ok := skill.Sighting(id); ok && s.Loads() && !s.spare {
			found = append(found, s)
		}
	}
	slices.SortFunc(found, func(a, b Sighting) int { return a.order - b.order })
	entries := make([]agent.Entry, len(found))
	for i, s := range found {
		rel := strings.TrimPrefix(childPath(s.Path, s.file), childPath(s.root, ""))
		entries[i] = s.Verdict.Entry(filepath.ToSlash(rel))
	}
	return entries
}

// shelf is a folder that holds skills for some agent, or disabled ones.
type shelf struct {
	path     string
	scope    Scope
	disabled bool
}

// scanRoots returns each agent's folders once: the project's, then the user's, each led by the shared one.
func (p Places) scanRoots() []shelf {
	var shelves []shelf
	add := func(s shelf) {
		if i := slices.IndexFunc(shelves, func(have shelf) bool { return have.path == s.path }); i < 0 {
			shelves = append(shelves, s)
		} else if s.scope == Global {
			shelves[i].scope = Global
		}
	}
	for _, scope := range []Scope{Project, Global} {
		add(shelf{path: p.SkillsRoot(scope), scope: scope})
	}
	for _, profile := range agent.All() {
		for _, root := range profile.Roots(p.AgentEnv()) {
			s := shelf{path: root.Path, scope: Project}
			// A search that climbs to the home folder meets the user's own skills.
			if root.User || filepath.Dir(filepath.Dir(root.Path)) == p.Home {
				s.scope = Global
			}
			add(s)
		}
	}
	for _, scope := range []Scope{Project, Global} {
		add(shelf{path: p.DisabledRoot(scope), scope: scope, disabled: true})
	}
	slices.SortStableFunc(shelves, func(a, b shelf) int { return projectFirst(a.scope, b.scope) })
	return shelves
}

func projectFirst(a, b Scope) int { return cmp.Compare(b, a) }

func rootPaths(shelves []shelf) []string {
	paths := make([]string, len(shelves))
	for i, s := range shelves {
		paths[i] = s.path
	}
	return paths
}

type shelvedSkill struct {
	Installed
	links   int
	obscure bool // hidden or nested, so worth listing only if an agent finds it
}

// shelve gives each skill the path with the fewest links, and notes the others.
func (t scanTree) shelve(shelves []shelf) map[*scanNode]*shelvedSkill {
	skills := map[*scanNode]*shelvedSkill{}
	for _, from := range shelves {
		t.walk(agent.Root{Path: from.path, Layout: agent.Layout{Hidden: true, IntoSkills: true}}, func(at scanStep) {
			here := &shelvedSkill{
				Installed: Installed{Dir: at.path, Scope: from.scope, Inside: at.inside, Disabled: from.disabled},
				links:     at.links, obscure: at.hidden || at.inside != "",
			}
			switch have := skills[at.node]; {
			case have == nil:
				skills[at.node] = here
			case have.obscure && !here.obscure || have.obscure == here.obscure && at.links < have.links:
				here.Links = slices.Concat(have.Links, []string{have.Dir})
				skills[at.node] = here
			default:
				have.Links = append(have.Links, at.path)
			}
		})
	}
	return skills
}

// describe fills in what the skill says of itself. The last verdict is that of the strictest reader.
func (n *scanNode) describe(s Installed) Installed {
	s.Name, s.RealDir, s.Problem = filepath.Base(s.Dir), n.real, n.problem
	if n.problem != "" {
		return s
	}
	d := n.skill.draft
	main, _ := d.Main()
	s.Name, s.Description = cmp.Or(draft.OneLine(d.Name()), s.Name), draft.OneLine(d.Description())
	s.Cost = agent.Cost{Always: agent.Tiers(d).Always, OnUse: draft.Tokens(int(main.Size) - d.Doc().Body.Start)}
	if v := n.skill.verdicts[len(n.skill.verdicts)-1]; v.Status == agent.Skipped {
		s.Problem = v.Reason
	}
	return s
}

func sortInstalled(skills []Installed) {
	slices.SortFunc(skills, func(a, b Installed) int {
		if a.Name != b.Name {
			return cmp.Or(strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), strings.Compare(a.Name, b.Name))
		}
		return cmp.Or(projectFirst(a.Scope, b.Scope), strings.Compare(a.Dir, b.Dir))
	})
}
