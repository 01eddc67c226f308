package author

import (
	"fmt"
	"strings"

	"skills-tui/draft"
)

// task tells the model what to do with everything else in the prompt.
func (job Job) task() string {
	var out strings.Builder
	if job.Previous == nil {
		out.WriteString("Write the skill for this idea")
		if len(job.Request.Material) > 0 {
			out.WriteString(", built on the specifics of the material. The agent won't have the material, so put in what it needs and leave out the rest")
		}
		out.WriteString(".\n" + job.Request.wishes())
	} else {
		out.WriteString("Revise the current skill. The user may have edited it, so keep all that this request doesn't touch, word for word and in its own language.\n" +
			"<request>\n" + lines(job.Note) + "</request>\n" +
			"Reply with only the sections that change, each one whole, then === end ===. What you leave out is kept. " +
			"To remove a file write the line === delete: PATH ===; to move one, delete it and write it at the new path. " +
			"To remove a field, send its section empty.\n")
	}
	if job.Partial != nil {
		out.WriteString("\nYour last reply was cut off. ")
		r := job.sofar()
		if len(r.sections) > 0 {
			out.WriteString("The sections in <received> are kept: don't repeat them. ")
		}
		if r.unfinished != nil {
			fmt.Fprintf(&out, "Start with %s and write that section again from its beginning, as briefly as its job allows. ", r.unfinished)
		}
		out.WriteString("Send every section that is still missing, then === end ===.\n")
	}
	if job.unreadable {
		out.WriteString("\nYour last reply had no marker lines, so the program could not read it. Start with a marker line, and end with === end ===.\n")
	}
	return out.String()
}

// wishes lists the options that the user set.
func (r Request) wishes() string {
	var out strings.Builder
	if phrases := r.phrases(); len(phrases) > 0 {
		fmt.Fprintf(&out, "- Requests like these must trigger it, so the description needs their key words: \"%s\".\n", strings.Join(phrases, `", "`))
	}
	for _, f := range r.Include.folders() {
		switch f.choice {
		case Yes:
			fmt.Fprintf(&out, "- Include at least one file in %s.\n", f.folder)
		case No:
			fmt.Fprintf(&out, "- Write no file in %s.\n", f.folder)
		}
	}
	for _, s := range r.chosen() {
		fmt.Fprintf(&out, "- The user has set %s to: %s\n", s.key, draft.OneLine(s.text))
	}
	return out.String()
}

func (r Request) phrases() []string {
	var out []string
	for _, phrase := range r.When {
		if phrase = draft.OneLine(phrase); phrase != "" {
			out = append(out, phrase)
		}
	}
	return out
}

// received shows the model the finished sections of the reply that it is to continue.
func (job Job) received() string {
	var out strings.Builder
	for _, s := range job.sofar().sections {
		out.WriteString(s.String())
	}
	if out.Len() == 0 {
		return ""
	}
	return "<received>\n" + out.String() + "</received>\n"
}
