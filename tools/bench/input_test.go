// Package bench times every command and screen action of the real program:
//
//	go test ./tools/bench -bench . -benchtime 5x -skills DIR
//
// Each runs on three inputs. "small" is one short skill. "folder" has every skill
// in DIR installed, and works on a skill as long as their longest. "tenfold" has
// ten times both, and reports its time as a multiple of "folder".
package bench

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"skills-tui/draft"
	"skills-tui/fsio"
)

var skillsDir = flag.String("skills", "", "a folder of skills to measure on")

// input is a home folder with skills installed, and one more to work on.
type input struct {
	name, home, subject string
	installed           int
}

var (
	program string
	inputs  []input
)

func TestMain(m *testing.M) {
	if flag.Parse(); *skillsDir == "" {
		return
	}
	scratch, err := os.MkdirTemp("", "skills-tui-bench-")
	must(err)
	defer func() { _ = os.RemoveAll(scratch) }()
	program = filepath.Join(scratch, "skills-tui")
	build := exec.Command("go", "build", "-o", program, "skills-tui")
	build.Stderr = os.Stderr
	must(build.Run())

	skills, longest := load(*skillsDir)
	inputs = []input{
		install(scratch, "small", nil, 0, "1. Read the list.\n2. Check it.\n"),
		install(scratch, "folder", skills, 1, longest),
		install(scratch, "tenfold", skills, 10, strings.Repeat(longest, 10)),
	}
	m.Run()
}

func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func load(dir string) (skills []draft.Draft, longest string) {
	dirs, err := fsio.FindSkills(dir)
	must(err)
	for _, dir := range dirs {
		if skill, err := fsio.Load(dir); err == nil {
			if skills = append(skills, skill.Draft); len(skill.Draft.Body()) > len(longest) {
				longest = skill.Draft.Body()
			}
		}
	}
	return skills, longest
}

func install(scratch, name string, skills []draft.Draft, copies int, body string) input {
	home := filepath.Join(scratch, name)
	in := input{name, home, filepath.Join(home, ".agents", "skills", "subject"), 0}
	for i := range copies * len(skills) {
		name := fmt.Sprint("skill-", i)
		d, _ := skills[i%len(skills)].Set("name", draft.String(name)) // a broken header stays as it is
		write(filepath.Join(filepath.Dir(in.subject), name), d)
	}
	subject, err := draft.FromSpec(draft.Spec{Name: "subject", Description: "Sorts a list. Use when the user asks to sort a list.", Body: "# READY\n\n" + body,
		Files: []draft.SpecFile{{Path: "evals/eval_queries.json", Content: `[{"query": "sort this", "should_trigger": true}, {"query": "sing", "should_trigger": false}]`}}})
	must(err)
	write(in.subject, subject)
	places, err := fsio.Locate(home, func(name string) string { return map[string]string{"HOME": home}[name] })
	must(err)
	in.installed = len(fsio.Scan(places))
	return in
}

func write(dir string, d draft.Draft) { must(os.CopyFS(dir, d.FS())) }

// onEachInput runs a benchmark on the three inputs, each time with no stored state.
func onEachInput(b *testing.B, name string, run func(*testing.B, input)) {
	var folder float64
	for _, in := range inputs {
		b.Run(name+"/"+in.name, func(b *testing.B) {
			must(os.RemoveAll(filepath.Join(in.home, ".local")))
			run(b, in)
			each := b.Elapsed().Seconds() / float64(b.N)
			b.ReportMetric(0, "ns/op")
			if b.ReportMetric(each*1000, "ms"); in.name == "tenfold" && folder > 0 {
				b.ReportMetric(each/folder, "x-folder")
			}
			folder = each
		})
	}
}
