package agent

import (
	"encoding/xml"
	"fmt"
	"strings"

	"skills-tui/draft"
)

// Entry is a skill as an index takes it.
type Entry struct {
	Name        string
	Description string
	Path        string // of its SKILL.md, as read_skill_file takes it
	Hidden      bool   // kept from the model on purpose
	Cut         bool   // the description was shortened
}

// Fate is how much of a skill reaches the model's index.
type Fate string

const (
	Described Fate = "described"
	NameOnly  Fate = "name only" // the agent sends no descriptions
	Dropped   Fate = "dropped"   // named, but its description is over the budget
	LeftOut   Fate = "left out"  // even its name is over the budget
	Hidden    Fate = "hidden"
)

// Item is an entry in an index. Its Description is what the model gets.
type Item struct {
	Entry
	Fate Fate
}

// Listed reports whether the model hears of the skill at all.
func (item Item) Listed() bool { return item.Fate != Hidden && item.Fate != LeftOut }

// Index is the list of skills that is in every request to the model.
type Index struct {
	Items     []Item // every entry, in the order given
	Tokens    int    // an estimate of what is sent
	Wanted    int    // the characters that the entries would take with no budget
	Budget    int    // the characters that the agent leaves for them; 0 for no limit
	NamesOnly bool
	Note      string // what else to know about this agent's index
}

// listing is how an agent builds its index.
type listing struct {
	escapesAngles bool
	limit         limit // for one description
	ellipsis      string
	namesOnly     bool

	budget     int // in characters
	builtIn    int // of which the agent's own skills take
	overhead   int // around each entry
	countsPath bool
	fit        func(l listing, items []*Item)
	note       string
}

// show returns a description as it is listed.
func (l listing) show(description string) (shown string, shortened bool) {
	if l.escapesAngles {
		description = strings.ReplaceAll(strings.ReplaceAll(description, "<", "&lt;"), ">", "&gt;")
	}
	shown = l.limit.cut(description, l.ellipsis)
	return shown, shown != description
}

func (l listing) departure(description string, shortened bool) *fault {
	switch {
	case shortened:
		return &fault{CauseLength, "description", fmt.Sprintf("the description is cut at %d %s", l.limit.most, l.limit.unit)}
	case l.escapesAngles && strings.ContainsAny(description, "<>"):
		return &fault{CauseAngle, "description", "< and > reach the model as &lt; and &gt;"}
	}
	return nil
}

func (l listing) room() int { return l.budget - l.builtIn }

func (l listing) cost(item *Item) int {
	n := l.overhead + utf16Units.count(item.Name) + utf16Units.count(item.Description)
	if l.countsPath {
		n += utf16Units.count(item.Path)
	}
	return n
}

// Index builds the agent's index from entries, given in the order in which it finds them.
func (p Profile) Index(entries []Entry) Index {
	l := p.listing
	index := Index{Items: make([]Item, len(entries)), Budget: l.room(), NamesOnly: l.namesOnly, Note: l.note}
	var listed []*Item
	for i, entry := range entries {
		item := &index.Items[i]
		*item = Item{entry, Described}
		switch {
		case entry.Hidden:
			item.lose(Hidden)
			continue
		case l.namesOnly:
			item.lose(NameOnly)
		default:
			shown, shortened := l.show(entry.Description)
			item.Description, item.Cut = shown, entry.Cut || shortened
		}
		listed = append(listed, item)
		index.Wanted += l.cost(item)
	}
	if l.fit != nil && index.Wanted > index.Budget {
		l.fit(l, listed)
	}
	size := 0
	for _, item := range listed {
		switch item.Fate {
		case Dropped:
			size += len(item.Name) + len(", ")
		case Described, NameOnly:
			size += l.cost(item) + len(item.Description) - utf16Units.count(item.Description)
		}
	}
	index.Tokens = draft.Tokens(size)
	return index
}

func (item *Item) lose(fate Fate) { item.Fate, item.Description, item.Cut = fate, "", false }

// dropWhatDoesNotFit names every skill, then adds each description for which there is still room.
func dropWhatDoesNotFit(l listing, items []*Item) {
	const separator = len(": ")
	room := l.room()
	for _, item := range items {
		room -= l.overhead - separator + utf16Units.count(item.Name)
	}
	for _, item := range items {
		if need := separator + utf16Units.count(item.Description); need <= room {
			room -= need
		} else {
			item.lose(Dropped)
		}
	}
}

func nameTheRest(l listing, items []*Item)     { l.fill(items, Dropped) }
func leaveOutTheRest(l listing, items []*Item) { l.fill(items, LeftOut) }

// fill keeps entries until the first that doesn't fit.
func (l listing) fill(items []*Item, rest Fate) {
	room := l.room()
	for _, item := range items {
		if room -= l.cost(item); room < 0 {
			item.lose(rest)
		}
	}
}

// Count returns how many entries met a fate.
func (index Index) Count(fate Fate) (n int) {
	for _, item := range index.Items {
		if item.Fate == fate {
			n++
		}
	}
	return n
}

// Markdown writes the index for a model that has the read_skill_file tool, one skill a line.
func (index Index) Markdown() string {
	var list strings.Builder
	for _, item := range index.Items {
		if !item.Listed() {
			continue
		}
		list.WriteString("- " + draft.OneLine(item.Name))
		if description := draft.OneLine(item.Description); description != "" {
			list.WriteString(": " + description)
		}
		if item.Path != "" {
			list.WriteString(" (path: " + draft.OneLine(item.Path) + ")")
		}
		list.WriteByte('\n')
	}
	if list.Len() == 0 {
		return "## Skills\n\nNo skills are available.\n"
	}
	return "## Skills\n\nEach skill below holds instructions for one kind of task. When a request matches one, call `read_skill_file` " +
		"with its path before you answer, and follow what it says. Read the files that it mentions in the same way, " +
		"from the skill's folder. When none matches, answer without a skill.\n\n" + list.String()
}

// XML writes the index as an available_skills element, with all text escaped.
func (index Index) XML() string {
	var out strings.Builder
	element := func(tag, text string) {
		if text != "" {
			out.WriteString("    <" + tag + ">")
			_ = xml.EscapeText(&out, []byte(text)) // a Builder never fails
			out.WriteString("</" + tag + ">\n")
		}
	}
	out.WriteString("<available_skills>\n")
	for _, item := range index.Items {
		if item.Listed() {
			out.WriteString("  <skill>\n")
			element("name", item.Name)
			element("description", strings.TrimSpace(item.Description))
			element("location", item.Path)
			out.WriteString("  </skill>\n")
		}
	}
	out.WriteString("</available_skills>\n")
	return out.String()
}

// Cost is a skill's size in each tier, in estimated tokens.
type Cost struct {
	Always   int // its name and description, in every request
	OnUse    int // its body
	OnDemand int // the other text files, were they all read
}

// Tiers estimates what a skill costs.
func Tiers(d draft.Draft) Cost {
	main, _ := d.Main()
	rest := 0
	for _, f := range d.Files() {
		if f.Path != main.Path && f.Kind == draft.Text && !ForTools(f.Path) {
			rest += len(f.Data)
		}
	}
	return Cost{
		Always:   draft.Tokens(len(d.Name()) + len(d.Description()) + len(d.Doc().Scalar("when_to_use"))),
		OnUse:    draft.Tokens(len(d.Body())),
		OnDemand: draft.Tokens(rest),
	}
}

// ForTools reports whether a skill's file is there for a program, and not for the model to read.
func ForTools(path string) bool { return path == Sidecar || strings.HasPrefix(path, "evals/") }
