package secret

import (
	"bytes"
	"strings"
)

// A trie holds patterns by their text, with shared starts stored once.
type trie struct {
	label    string // the text from its parent to it
	pattern  *pattern
	firsts   []byte // of the children's labels
	children []*trie
}

func (t *trie) child(first byte) *trie {
	if i := bytes.IndexByte(t.firsts, first); i >= 0 {
		return t.children[i]
	}
	return nil
}

func (t *trie) insert(text string, p pattern) {
	if text == "" {
		return
	}
	for text != "" {
		next := t.child(text[0])
		if next == nil {
			next = &trie{label: text}
			t.firsts, t.children = append(t.firsts, text[0]), append(t.children, next)
		}
		shared := 0
		for shared < min(len(text), len(next.label)) && text[shared] == next.label[shared] {
			shared++
		}
		if shared < len(next.label) {
			rest := *next
			rest.label = next.label[shared:]
			*next = trie{label: text[:shared], firsts: []byte{rest.label[0]}, children: []*trie{&rest}}
		}
		t, text = next, text[shared:]
	}
	if old := t.pattern; old != nil {
		p = pattern{weak: p.weak && old.weak, before: p.before || old.before, after: p.after || old.after}
	}
	t.pattern = &p
}

// eachPrefix visits the patterns that the text starts with.
func (t *trie) eachPrefix(text string, visit func(length int, p pattern)) {
	for done := 0; done < len(text); {
		if t = t.child(text[done]); t == nil || !strings.HasPrefix(text[done:], t.label) {
			return
		}
		if done += len(t.label); t.pattern != nil {
			visit(done, *t.pattern)
		}
	}
}
