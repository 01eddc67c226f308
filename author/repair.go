package author

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"skills-tui/draft"
	"skills-tui/secret"
	"skills-tui/termtext"
	"skills-tui/validate"
)

// repair gives the model one round to fix its own errors. Unless that works, the first reply stands.
func (r *run) repair(ctx context.Context, first outcome) {
	faults := r.job.faults(r.Draft, r.Findings)
	todo := slices.Clone(faults)
	for _, p := range first.problems {
		if p.Rule == ruleField || p.Rule == ruleFile {
			todo = append(todo, p.Finding)
		}
	}
	if len(todo) == 0 {
		return
	}
	r.send(Progress{Notice: fmt.Sprintf("The reply has %s. Asking the model to repair it.", termtext.Count(len(todo), "error")), Reset: true})
	job := r.job
	job.Previous, job.Partial, job.Note = &first.draft, nil, FixNote(todo)
	if r.job.Previous != nil {
		job.Note += "They came from your answer to this request, which still stands:\n" + r.job.Note
	}
	for _, f := range first.draft.Files() {
		if _, old := r.job.base().File(f.Path); !old {
			job.written = append(job.written, f.Path)
		}
	}
	second, err := r.call(ctx, job)
	if err != nil {
		r.giveUp("failed: " + strings.TrimSuffix(err.Error(), "."))
		return
	}
	repaired := withoutMoved(second.draft, first.draft, job.written)
	findings := job.Check(repaired)
	if len(r.job.faults(repaired, findings)) > len(faults) {
		r.giveUp("added errors")
		return
	}
	// A refused section stays reported unless the model has sent it again.
	standing := slices.DeleteFunc(slices.Clone(first.problems), func(p problem) bool { return second.has(p.about) })
	r.Repaired = !repaired.Equal(r.Draft)
	r.Draft, r.Findings, r.Problems = repaired, findings, findingsOf(append(standing, second.problems...))
}

func (r *run) giveUp(why string) {
	f := validate.Finding{Rule: ruleRepair, Severity: validate.Warning, File: draft.MainFile, Message: "the repair round " + why, Advice: "The first reply was kept."}
	r.send(Progress{Notice: upperFirst(f.Text())})
	r.Problems = append(r.Problems, f)
}

// faults returns the errors that are the model's to fix: not those that the draft had before, nor
// those in a field that the user chose.
func (job Job) faults(d draft.Draft, findings []validate.Finding) []validate.Finding {
	errs := validate.Errors(findings)
	if job.Previous != nil && len(errs) > 0 {
		errs = validate.Introduced(job.Check(*job.Previous), findings)
	}
	return slices.DeleteFunc(errs, func(f validate.Finding) bool {
		return f.File == draft.MainFile && slices.ContainsFunc(job.pinned(), func(s setting) bool {
			field, _ := d.Doc().Field(s.key)
			return field.Entry.Start <= f.Span.Start && f.Span.Start < field.Entry.End
		})
	})
}

// withoutMoved removes a badly named file that the model has written again under a good name, as models
// often forget the delete. Only the model's own new files are candidates.
func withoutMoved(d, before draft.Draft, written []string) draft.Draft {
	for _, bad := range written {
		old, _ := before.File(bad)
		if bad != draft.MainFile && validate.PathProblem(bad, true) != "" && slices.ContainsFunc(d.Files(), func(f draft.File) bool {
			_, existed := before.File(f.Path)
			return !existed && (f.Data == old.Data || path.Base(f.Path) == path.Base(strings.ReplaceAll(bad, `\`, "/")))
		}) {
			d = d.Without(bad)
		}
	}
	return d
}

// reportLosses names text of a reply that has no place in the draft.
func (e *edit) reportLosses(earlier, latest reply, whole bool) {
	if cut := earlier.unfinished; whole && cut != nil && cut.kind == fileMarker && !latest.has(*cut) {
		e.refuse(*cut, ruleFile, fmt.Sprintf("%s was cut off, and the model did not send it again", cut.name), "Write it whole.")
	}
	seen := map[string]string{}
	for _, s := range latest.sections {
		text := strings.TrimSpace(s.text)
		if other, twice := seen[s.marker.String()]; twice && other != text {
			e.refuse(s.marker, ruleFile, fmt.Sprintf("the model wrote %s twice, and only the second was kept", s.name), "Send it once, whole.")
		}
		seen[s.marker.String()] = text
	}
}

// cautions returns what is no error but not what the user would expect either.
func (job Job) cautions(d draft.Draft) []validate.Finding {
	var out []validate.Finding
	warn := func(rule, file, message, advice string) {
		out = append(out, validate.Finding{Rule: rule, Severity: validate.Warning, File: file, Message: message, Advice: advice})
	}
	for _, f := range d.Files() {
		if old, _ := job.base().File(f.Path); f.Data != old.Data && secret.Tokens(f.Data) > secret.Tokens(old.Data) {
			warn(ruleMask, f.Path, "a MASKED_SECRET token stands where your material has a credential", "Name an environment variable instead.")
		}
	}
	for _, f := range job.Request.Include.folders() {
		has := slices.ContainsFunc(d.Files(), func(file draft.File) bool { return strings.HasPrefix(file.Path, f.folder) })
		switch {
		case job.Previous != nil:
		case has && f.choice == No:
			warn(ruleInclude, draft.MainFile, "you asked for no "+f.folder+" files, but the model wrote some", "Remove them, or request changes.")
		case !has && f.choice == Yes:
			warn(ruleInclude, draft.MainFile, "you asked for "+f.folder+" files, but the model wrote none", "Add one, or request changes.")
		}
	}
	return out
}

func findingsOf(problems []problem) []validate.Finding {
	var out []validate.Finding
	for _, p := range problems {
		out = append(out, p.Finding)
	}
	return out
}
