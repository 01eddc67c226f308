package eval

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/draft"
)

// CasesFile is where a skill keeps the prompts that it should improve.
const CasesFile = "evals/evals.json"

const casesShape = `{"evals": [{"prompt": "...", "assertions": ["..."]}]}`

// A Case is a prompt and what a good answer to it does.
type Case struct {
	Prompt     string
	Assertions []string
	Files      []string // inputs, as paths in the skill
}

// An assertion is written as text, or as an object that holds the text.
type assertion string

func (a *assertion) UnmarshalJSON(data []byte) error {
	var object struct{ Text, Assertion, Description, Name string }
	if json.Unmarshal(data, &object.Text) != nil && json.Unmarshal(data, &object) != nil {
		return errors.New("an assertion must be text")
	}
	if *a = assertion(strings.TrimSpace(cmp.Or(object.Text, object.Assertion, object.Description, object.Name))); *a == "" {
		return errors.New("an assertion has no text")
	}
	return nil
}

// Cases returns the cases that the skill keeps, if it has any. One with no
// assertions is held to its expected_output.
func Cases(d draft.Draft) ([]Case, error) {
	data, found, err := fileOf(d, CasesFile)
	if !found || err != nil {
		return nil, err
	}
	var file struct {
		Evals []struct {
			Prompt                   string
			Expected                 string `json:"expected_output"`
			Files                    []string
			Assertions, Expectations []assertion
		}
	}
	if decodeFile(CasesFile, data, casesShape, &file.Evals) != nil { // a bare list will do
		if err := decodeFile(CasesFile, data, casesShape, &file); err != nil {
			return nil, err
		}
	}
	if len(file.Evals) == 0 {
		return nil, inputErrorf("%s has no cases; the form is %s", CasesFile, casesShape)
	}
	var cases []Case
	for i, raw := range file.Evals {
		if strings.TrimSpace(raw.Prompt) == "" {
			return nil, inputErrorf("%s: case %d has no prompt; the form is %s", CasesFile, i+1, casesShape)
		}
		c := Case{Prompt: raw.Prompt, Files: raw.Files}
		for _, a := range slices.Concat(raw.Assertions, raw.Expectations) {
			if !slices.Contains(c.Assertions, string(a)) {
				c.Assertions = append(c.Assertions, string(a))
			}
		}
		if len(c.Assertions) == 0 && strings.TrimSpace(raw.Expected) != "" {
			c.Assertions = []string{raw.Expected}
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// message is the prompt with the case's input files, which both sides get.
func (c Case) message(d draft.Draft) (string, error) {
	message := c.Prompt
	for _, name := range c.Files {
		f, ok := d.File(path.Clean(name))
		if !ok {
			f, ok = d.File(path.Join("evals", name))
		}
		if !ok || f.Kind != draft.Text || len(f.Data) > agent.MaxRead || isHidden(f.Path) {
			return "", fmt.Errorf("its input %s must be a visible text file in the skill, of at most %d KiB", name, agent.MaxRead>>10)
		}
		message += fmt.Sprintf("\n\n<file name=%q>\n%s\n</file>", path.Base(f.Path), f.Data)
	}
	return message, nil
}
