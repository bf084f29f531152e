package runtime

import "slices"

// A Review is a preview that somebody has approved. It reads a preview's JSON.
type Review struct {
	Stack string `json:"stack"`
	Site

	Changes    []Change     `json:"changes"`
	OutputDiff []Difference `json:"output_diff,omitempty"`
}

// Review returns a preview of a stack in the form that [ApplyRequest.Reviewed] takes.
func (r Result) Review(stack string) *Review {
	return &Review{Stack: stack, Site: r.Site, Changes: r.Changes, OutputDiff: r.OutputDiff}
}

// HasWork reports whether a preview leaves an apply anything to do.
func (r Result) HasWork() bool {
	return r.NewStack || len(r.OutputDiff)+len(r.Hooks) > 0 || slices.ContainsFunc(r.Changes, Change.HasWork)
}

// HasWork reports whether the change is more than to leave a resource as it is.
func (c Change) HasWork() bool {
	return c.Action != Keep || c.From != "" || c.Imported != "" || c.Temporary || len(c.Diff) > 0
}

// A QuotaUse is what a run takes of one quota at least, under the service's name for it.
type QuotaUse struct {
	Name  string `json:"name"`
	Takes int64  `json:"takes"`
	Left  int64  `json:"left"` // before the run
}
