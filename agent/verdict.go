package agent

// Status is what becomes of a skill in one agent.
type Status string

const (
	Loads   Status = "loads"   // also when it is kept out of the index on purpose
	Altered Status = "altered" // listed, but not as its author meant
	Skipped Status = "skipped"
)

// Cause is the kind of fault behind a verdict.
type Cause string

const (
	CauseNoFile     Cause = "no-file"     // there is no readable SKILL.md
	CauseFileName   Cause = "file-name"   // SKILL.md in another letter case
	CauseLink       Cause = "link"        // SKILL.md is a link
	CauseNested     Cause = "nested"      // a second SKILL.md inside the folder
	CauseSize       Cause = "size"        // the file or its frontmatter is too large
	CauseEncoding   Cause = "encoding"    // not UTF-8
	CauseBOM        Cause = "bom"         // a byte order mark hides the frontmatter
	CauseFence      Cause = "fence"       // the frontmatter is missing, misplaced or unclosed
	CauseYAML       Cause = "yaml"        // the frontmatter is not YAML to this agent's parser
	CauseDuplicate  Cause = "duplicate"   // Key is there twice
	CauseDashes     Cause = "dashes"      // --- inside the frontmatter ends it early
	CauseComment    Cause = "comment"     // " #" cuts the value of Key
	CauseMarker     Cause = "marker"      // the first word of Key is taken for a YAML &anchor or !tag
	CauseMissing    Cause = "missing"     // Key is absent or empty
	CauseType       Cause = "type"        // Key has the wrong type
	CauseLength     Cause = "length"      // Key is too long
	CauseName       Cause = "name"        // the name breaks the agent's pattern
	CauseReserved   Cause = "reserved"    // the name holds a reserved word
	CauseFolder     Cause = "folder"      // the name is not the folder's
	CauseAngle      Cause = "angle"       // < or > in the description
	CauseUnknownKey Cause = "unknown-key" // Key is not accepted
)

// Verdict is how one agent reads a skill's contents, wherever the skill lies.
type Verdict struct {
	Status Status
	Cause  Cause  // "" when it loads
	Key    string // the field at fault, if it is one field
	Reason string // a clause without the agent's name, such as "the description is missing"

	Name        string // what the agent calls the skill
	Description string // as the agent would list it
	Hidden      bool   // kept out of the index on purpose
	HiddenBy    string // the setting that hides it
	Cut         bool   // Description was shortened to the agent's limit
}

// Entry returns the skill as an index takes it. The path is that of its SKILL.md.
func (v Verdict) Entry(path string) Entry {
	return Entry{Name: v.Name, Description: v.Description, Path: path, Hidden: v.Hidden, Cut: v.Cut}
}

// fault is a cause with its particulars.
type fault struct {
	cause  Cause
	key    string
	reason string
}

func (v Verdict) because(status Status, f *fault) Verdict {
	v.Status, v.Cause, v.Key, v.Reason = status, f.cause, f.key, f.reason
	return v
}
