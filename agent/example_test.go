package agent_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"skills-tui/agent"
	"skills-tui/draft"
)

// Give a model a folder of skills: the index goes into its system prompt, and
// ReadSkillFile answers its calls. For a folder on disk, pass os.DirFS.
func Example() {
	library, err := agent.LoadDir(fstest.MapFS{
		"budget/SKILL.md": {Data: []byte("---\nname: budget\ndescription: Builds a budget.\n---\nSee rates.md.\n")},
		"budget/rates.md": {Data: []byte("Rent comes first.")},
		"broken/SKILL.md": {Data: []byte("---\nname: broken\n---\n")},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(agent.Portable().Index(library.Entries).XML())
	fmt.Println(library.Broken)

	text, _ := library.ReadSkillFile("budget/rates.md")
	fmt.Println(text)
	_, err = library.ReadSkillFile("budget/../broken/SKILL.md")
	fmt.Println(err)
	// Output:
	// <available_skills>
	//   <skill>
	//     <name>budget</name>
	//     <description>Builds a budget.</description>
	//     <location>budget/SKILL.md</location>
	//   </skill>
	// </available_skills>
	// [{broken/SKILL.md the description is missing or empty}]
	// Rent comes first.
	// cannot read "../broken/SKILL.md": it leads outside the skill; give a path inside the skill's folder
}

func ExampleProfile_Read() {
	d := draft.New(draft.NewFile("SKILL.md", "---\nname: fix\ndescription: Use when: a test fails\n---\n"))
	for _, id := range []agent.ID{agent.Claude, agent.Pi} {
		p, _ := agent.ByID(id)
		fmt.Println(p.Name, p.Read(d, "fix").Status)
	}
	// Output:
	// Claude Code loads
	// pi skipped
}

func ExampleProfile_Expand() {
	d := draft.New(draft.NewFile("SKILL.md", "---\nname: fix\ndescription: Fixes an issue.\n---\nFix issue $0 on $1.\nState: !`git status`\n"))
	claude, _ := agent.ByID(agent.Claude)
	fmt.Print(claude.Expand(d, `42 "my branch"`, "/skills/fix"))
	// Output:
	// Base directory for this skill: /skills/fix
	//
	// Fix issue 42 on my branch.
	// State: [output of: git status]
}
