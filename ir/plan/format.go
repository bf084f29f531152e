package plan

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"

	"github.com/hotc-project/hotc/ir/catalog"
)

// The types in this file are the body of format 1. They are apart from those of
// package ir so that those can change while old plans still load.

type body struct {
	Stack        text            `json:"stack,omitempty"`
	Backend      string          `json:"backend,omitempty"`
	Target       *catalog.Target `json:"target,omitempty"`
	Settings     []setting       `json:"settings,omitempty"`
	Policies     []policy        `json:"policies,omitempty"`
	Suppressions []suppression   `json:"suppressions,omitempty"`
	Deployment   deployment      `json:"deployment,omitzero"`
	Folder       text            `json:"folder,omitempty"`
	Root         text            `json:"root"`
	Modules      []module        `json:"modules"`
	Data         []named[text]   `json:"data,omitempty"`
	WithheldData []text          `json:"withheld_data,omitempty"`
	Environment  environment     `json:"environment"`
	Files        []file          `json:"files"`
	Exprs        []expr          `json:"expressions"`
}

// An index counts from 1 in Files or Exprs. Zero is none.
type index int

// A span is a file's index, a start and an end. Those are byte offsets in a
// file with text, and otherwise count from 0 in the file's Places.
type span [3]int

type file struct {
	Name   text     `json:"name"`
	Text   *text    `json:"text,omitempty"`
	Places [][2]int `json:"places,omitempty"` // line and column
}

// An expr refers only to those before it, so the table can hold no loop.
type expr struct {
	Kind   string  `json:"kind,omitempty"` // list, map or bad; a scalar has none
	Span   span    `json:"at,omitzero"`
	Scalar *value  `json:"is,omitempty"`
	Items  []index `json:"items,omitempty"`
	Pairs  []pair  `json:"pairs,omitempty"`
	// Withheld is set for a secret, which has only its kind and its span, and may have the Rest of a cut.
	Withheld bool   `json:"withheld,omitempty"`
	Rest     string `json:"rest,omitempty"`
}

type pair struct {
	Key   text  `json:"key"`
	Span  span  `json:"at,omitzero"`
	Value index `json:"value"`
}

// A value has one of its first fields set, or none for null. Numbers are
// strings, as JSON has no NaN and its tools round large integers.
type value struct {
	Bool     *bool           `json:"bool,omitempty"`
	Int      string          `json:"int,omitempty"`
	Float    string          `json:"float,omitempty"`
	String   *text           `json:"string,omitempty"`
	List     *[]value        `json:"list,omitempty"`
	Map      *[]named[value] `json:"map,omitempty"`
	Withheld bool            `json:"withheld,omitempty"`
	Secret   bool            `json:"secret,omitempty"`
	Origin   span            `json:"at,omitzero"`
}

type named[T any] struct {
	Name  text `json:"name"`
	Value T    `json:"value"`
}

type module struct {
	Key         text          `json:"key"`
	File        index         `json:"file"`
	Document    index         `json:"document"`
	Version     string        `json:"version"`
	Broken      bool          `json:"broken,omitempty"`
	Partial     bool          `json:"partial,omitempty"`
	Abridged    bool          `json:"abridged,omitempty"`
	Faults      []fault       `json:"faults,omitempty"`
	Description text          `json:"description,omitempty"`
	Parameters  []parameter   `json:"parameters,omitempty"`
	Conditions  []declaration `json:"conditions,omitempty"`
	Resources   []resource    `json:"resources,omitempty"`
	Outputs     []output      `json:"outputs,omitempty"`
	Mappings    index         `json:"mappings,omitempty"`
	Links       []named[text] `json:"links,omitempty"`
}

type declaration struct {
	Name text  `json:"name"`
	Span span  `json:"at,omitzero"`
	Body index `json:"body,omitempty"`
}

type parameter struct {
	declaration

	Kind        string       `json:"type"`
	Constraints []constraint `json:"constraints,omitempty"`
	Identifies  text         `json:"identifies,omitempty"`
	Default     index        `json:"default,omitempty"`
	Hidden      bool         `json:"hidden,omitempty"`
	Immutable   bool         `json:"immutable,omitempty"`
	Description text         `json:"description,omitempty"`
	// Elem is the kind of a list's items.
	Elem string `json:"items,omitempty"`
	// Spare is set if the default is withheld, and a run can do without it.
	Spare bool `json:"spare,omitempty"`
}

type constraint struct {
	Kind        string  `json:"kind"`
	Min         value   `json:"min,omitzero"`
	Max         value   `json:"max,omitzero"`
	Step        value   `json:"step,omitzero"`
	Offset      value   `json:"offset,omitzero"`
	Allowed     []value `json:"allowed,omitempty"`
	Text        text    `json:"text,omitempty"`
	Description text    `json:"description,omitempty"`
	Span        span    `json:"at,omitzero"`
}

type resource struct {
	declaration

	Type           text    `json:"type"`
	TypeSpan       span    `json:"type_at,omitzero"`
	Properties     index   `json:"properties,omitempty"`
	Metadata       index   `json:"metadata,omitempty"`
	DependsOn      []index `json:"depends_on,omitempty"`
	Condition      index   `json:"condition,omitempty"`
	DeletionPolicy index   `json:"deletion_policy,omitempty"`
	UpdatePolicy   index   `json:"update_policy,omitempty"`
	ExternalID     index   `json:"external_id,omitempty"`
	Faults         []fault `json:"faults,omitempty"`
}

type output struct {
	declaration

	Value       index `json:"value,omitempty"`
	Condition   index `json:"condition,omitempty"`
	Description text  `json:"description,omitempty"`
}

type fault struct {
	Rule     string   `json:"rule"`
	Severity string   `json:"severity"`
	Message  text     `json:"message"`
	Span     span     `json:"at,omitzero"`
	Label    text     `json:"label,omitempty"`
	Related  []placed `json:"related,omitempty"`
	Effect   text     `json:"effect,omitempty"`
	Help     text     `json:"help,omitempty"`
	Edits    []placed `json:"edits,omitempty"`
}

type placed struct {
	Span span `json:"at,omitzero"`
	Text text `json:"text"`
}

type environment struct {
	Files      []index   `json:"files,omitempty"`
	Parameters []binding `json:"parameters,omitempty"`
	Defaults   []binding `json:"parameter_defaults,omitempty"`
	Registry   registry  `json:"registry,omitzero"`
	Partial    bool      `json:"partial,omitempty"`
}

type binding struct {
	Name  text  `json:"name"`
	Span  span  `json:"at,omitzero"`
	Value value `json:"value"`
}

type registry struct {
	Mappings  []mapping `json:"mappings,omitempty"`
	Resources []entry   `json:"resources,omitempty"`
}

type mapping struct {
	Name       text `json:"name"`
	Span       span `json:"at,omitzero"`
	Target     text `json:"target"`
	TargetSpan span `json:"target_at,omitzero"`
	File       text `json:"file,omitempty"`
}

type entry struct {
	registry

	Name              text     `json:"name"`
	Span              span     `json:"at,omitzero"`
	Hooks             []string `json:"hooks,omitempty"`
	RestrictedActions []string `json:"restricted_actions,omitempty"`
}

// A text is a string of any bytes. JSON would spoil one that is not UTF-8, so
// that is written as an object with base64.
type text string

type binary struct {
	Base64 []byte `json:"base64"`
}

func (t text) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(t)) {
		return marshal(string(t), "")
	}
	return json.Marshal(binary{[]byte(t)})
}

func (t *text) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, (*string)(t))
	}
	var b binary
	err := json.Unmarshal(data, &b)
	*t = text(b.Base64)
	return err
}
