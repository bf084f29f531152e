package function_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/versions"
	"github.com/hotc-project/hotc/ir"
)

// A table maps a function to its cases, one a line: the arguments, "=>", and the
// rendered result, or else the kind of fault and its path.
type table map[string]string

func (tb table) run(t *testing.T) {
	t.Helper()
	for function, cases := range tb {
		t.Run(function, func(t *testing.T) {
			for line := range strings.Lines(strings.TrimSpace(cases)) {
				args, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
				if got := outcome(apply(lookup(t, function), parse(t, args))); got != want {
					t.Errorf("%s\n got %s\nwant %s", args, got, want)
				}
			}
		})
	}
}

func outcome(v ir.Value, fault *function.Fault) string {
	kind := "fault"
	switch {
	case fault == nil:
		return render(v)
	case fault.Stage != function.Evaluated:
		kind = "static"
	case fault.Uncertain:
		kind = "uncertain"
	case fault.Limit:
		kind = "limit"
	}
	return kind + " /" + strings.Join(fault.Path, "/")
}

func TestKnownText(t *testing.T) {
	table{
		"Join": `
			[", ", ["a", null, "b"]] => "a, , b"
			[",", null] => ""
			[",", ""] => fault /1
			[",", ["a", ["b"]]] => fault /1/1
			[1, ["a"]] => fault /0
			[",", ["a"], ["b"]] => static /
			{"$call": [",", ["a"]]} => static /`,
		"JoinMultiple": `
			["-", ["a"], null, "", 0, {}, ["b"]] => "a-b"
			["", [{"b": "é", "a": [1.0]}]] => "{\"a\": [1.0], \"b\": \"\\u00e9\"}"
			["-", ["a"], ["b", 80]] => fault /2/1
			["-", "text"] => fault /1
			["-"] => static /`,
		"Replace": `
			{"template": "$a $ab $abc", "params": {"$a": "$ab", "$ab": true}} => "$ab True Truec"
			{"template": "abc", "params": {"bc": 2, "ab": 1e16}} => "1e+16c"
			{"template": "xéab", "params": {"xé": 1, "éab": null}} => "x"
			{"template": "aaaaa", "params": {"aa": "b"}, "extra": 1} => "bba"
			{"template": "a", "params": {"unused": []}} => fault /params/unused
			{"template": "a", "params": {"": "b"}} => fault /params/
			{"template": null, "params": {}} => fault /template
			{"template": "a", "params": {"$call": null}} => fault /params
			{"template": "a", "params": null} => static /params
			{"template": "a", "parms": {}} => static /parms
			[{"a": "b"}, "a"] => static /`,
		"Fn::Replace Replace": `
			[{"a": "b"}, "aa"] => "bb"
			["a", "a"] => static /0
			{"template": "a", "params": {}} => static /`,
		"ReplaceJson": `{"template": "x", "params": {"x": {"b": null, "a": []}}} => "{\"a\": [], \"b\": null}"`,
		"ReplaceJsonStrict": `
			{"template": "x", "params": {"x": ""}} => ""
			{"template": "ab", "params": {"ab": 1, "a": 2}} => fault /params/a`,
		"ReplaceJsonVeryStrict": `
			{"template": "xy", "params": {"x": 0, "y": false}} => "0False"
			{"template": "x", "params": {"x": []}} => fault /params/x
			{"template": "x", "params": {"x": null}} => fault /params/x`,
		"StrSplit": `
			[",", "a,,b"] => ["a", "", "b"]
			[null, " a \u001c b\u00a0"] => ["a", "b"]
			[",", "a,b,c", -1, "ignored"] => "c"
			[",", "a,b,c", true] => "b"
			[",", "a,b,c", 1.9] => "b"
			[",", "a,b,c", " +0_٢ "] => "c"
			["", null, "x"] => null
			{"$call": [",", "a"]} => ["a"]
			[",", "a", 1] => fault /2
			[",", "a", "0_"] => fault /2
			["", "a"] => fault /0
			[",", 5] => fault /1
			[","] => fault /
			",a" => static /`,
		"Split": `
			[",", "a,b"] => ["a", "b"]
			[null, "a b"] => fault /0
			[{"$call": ","}, "a"] => fault /0
			[",", null] => fault /1
			[","] => static /`,
		"Base64": `
			"text" => "text"
			5 => fault /`,
		"Digest": `
			["MD5", "abc"] => "900150983cd24fb0d6963f7d28e17f72"
			["md5", "é"] => "3406877694691ddd1dfb0aca54681407"
			["ripemd160", "abc"] => "8eb208f7e05d987a9b044a8e98c6b087f15a0bfc"
			["sha3_224", "abc"] => "e642824c3f8cf24ad09234ee7d3c766fc9a3a5168d0c94ad73b46fdf"
			["blake2s", "abc"] => "508c5e8c327c14e2e1a72ba34eeb452f37458b209ed63a294d999b4c86675982"
			["sm3", "abc"] => <string >
			["BLAKE2S", "abc"] => fault /0
			["shake_128", "abc"] => fault /0
			["md5", "日本"] => fault /1
			["md5", 5] => fault /1
			["md5"] => fault /`,
		"MakeURL": `
			{"scheme": "http", "host": "::1", "port": 80, "path": "a b", "fragment": "é/"} => "http://[::1]:80/a%20b#%C3%A9/"
			{"username": "a@b", "password": "/:", "host": "[h]"} => "//a%40b:%2F%3A@h"
			{"query": {"b c": "/+", "a": [null]}} => "?b+c=/%2B&a=%5BNone%5D"
			{"scheme": "file", "path": "x"} => "file:///x"
			{"scheme": "mailto", "path": "x"} => "mailto:x"
			{"port": true} => "//:True"
			{} => ""
			{"scheme": "http:"} => fault /scheme
			{"port": 65536} => static /port
			{"port": {"$call": "http"}} => fault /port
			{"host": null} => static /host
			{"fragment": 1} => static /fragment
			{"fragment": 1, "query": {}} => fault /fragment
			{"hots": "h"} => static /hots`,
	}.run(t)
}

func TestKnownCollections(t *testing.T) {
	table{
		"Repeat": `
			{"for_each": {"A": ["1", "2"], "B": ["x", "y"]}, "template": "AB"} => ["1x", "1y", "2x", "2y"]
			{"for_each": {"A": ["B"], "B": ["c"]}, "template": {"A": ["A!", 5]}} => [{"c": ["c!", 5]}]
			{"for_each": {"A": ["1"], "B": ["x", "y"]}, "template": "B", "permutations": false} => ["x", "y"]
			{"for_each": {"A": null, "B": [1]}, "template": "A"} => []
			{"for_each": {"": ["-"]}, "template": "ab"} => ["-a-b-"]
			{"for_each": {"A": [1, 2]}, "template": [true]} => [[true], [true]]
			{"for_each": {"A": ["1", 2]}, "template": "b"} => fault /for_each/A/1
			{"for_each": {"A": {"k": 1}}, "template": "A"} => fault /for_each/A
			{"for_each": {}, "template": "A"} => fault /for_each
			{"for_each": [], "template": "A"} => static /for_each`,
		"RepeatWithMap": `{"for_each": {"A": {"z": 1, "a": 2}}, "template": "A"} => ["z", "a"]`,
		"RepeatWithNestedLoop": `
			{"for_each": {"A": ["1", "2"], "B": ["x", "y"]}, "template": "AB", "permutations": false} => ["1x", "2y"]
			{"for_each": {"A": ["1"], "B": null}, "template": "A", "permutations": false} => []
			{"for_each": {"A": ["1"], "B": []}, "template": "A", "permutations": false} => fault /for_each/B
			{"for_each": {"A": {"k": 1}}, "template": "A", "permutations": false} => fault /for_each/A
			{"for_each": {"A": []}, "template": "A", "permutations": {"$call": true}} => static /permutations`,
		"ListConcat": `
			[[1], null, [1, [2]]] => [1, 1, [2]]
			[[1], "a"] => fault /1
			"" => fault /`,
		"ListConcatUnique": `
			[[1, "1", 0], [1.0, true, -0.0, null, 0.5]] => [1, "1", 0, null, 0.5]
			[[{"a": 1, "b": [2]}, {"b": [2.0], "a": true}]] => [{"a": 1, "b": [2]}]
			[[10000000000000000000000, 1e22, 10000000000000000000001]] => [10000000000000000000000, 10000000000000000000001]`,
		"Filter": `
			[[1, null], [true, 2, null, "1"]] => [2, "1"]
			[5, ""] => ""
			[0, [0]] => [0]
			["a", ["a"]] => fault /0
			[[], "a"] => fault /1
			[[]] => static /`,
		"Contains": `
			[1, [true]] => true
			["b", ["abc"]] => false
			["b", "abc"] => true
			[1, "123"] => fault /0
			["a", {"a": 1}] => fault /1`,
		"Equals": `
			[[1], [1.0]] => true
			["1", 1] => false
			[1] => static /`,
		"MapMerge": `
			[{"a": 1, "b": {"x": 1}}, null, {"c": 3, "b": {}}] => {"a": 1, "b": {}, "c": 3}
			"" => {}
			[{}, []] => fault /1
			{"a": 1} => fault /`,
		"MapReplace": `
			[{"a": "x", "b": ["x"], "c": 1}, {"keys": {"a": "d", "b": "b", "c": true}, "values": {"x": null, "1": 2}}] => {"d": null, "b": ["x"], "true": 1}
			[null, null] => {}
			[{"a": 1, "b": 2}, {"keys": {"a": "b", "b": "c"}}] => fault /1/keys/a
			[{"a": 1, "b": 2}, {"keys": {"a": "c", "b": "c"}}] => fault /1/keys/b
			[{"a": 1}, {"keys": {"a": []}}] => fault /1/keys/a
			[{}, {"key": {}}] => fault /1/key
			[{}] => fault /`,
		"Select": `
			["-1", ["a", "b"]] => "b"
			[2, ["a", "b"]] => ""
			["k", "{\"k\": [1]}"] => [1]
			["x", {"k": 1}] => ""
			[[], null] => ""
			{"0": null, "[7]": null} => 7
			[0, {"0": 1}] => fault /0
			["a", []] => fault /0
			[0, "a,b"] => fault /1
			"01" => fault /1
			[0] => static /`,
		"MemberListToMap": `
			["K", "V", [".member.10.K=z", ".member.10.V=1=2", ".member.02.K=a", ".member.2.V=", ".member.3.K=b", "x=y"]] => {"a": "", "z": "1=2"}
			["K", "V", ""] => {}
			["K", "V", ["K"]] => fault /2/0
			["K", "V", null] => fault /2
			[{"$call": "K"}, "V", []] => static /0`,
	}.run(t)
}

func TestHoles(t *testing.T) {
	table{
		"JoinMultiple": `
			[":", ["a", "b", {"$ref": "r"}, {"$attr": "any"}]] => "a:b:"+@r+":"+<string n.a>
			[":", [{"$ref": "r"}]] => @r
			[":", ["a"], {"$param": "list"}] => <string p>
			[":", {"$param": "string"}] => <string p>
			[":", {"$ref": "r"}] => fault /1
			[":", {"$param": "list"}, [{"$param": "number"}]] => fault /2/0
			[":", [{"$attr": "number"}]] => uncertain /1/0
			[5, [{"$poison": null}]] => poison`,
		"Join": `[":", [{"$param": "list"}]] => fault /1/0`,
		"ReplaceJsonStrict": `
			{"template": "$x", "params": {"$x": {"$ref": "r"}}} => @r
			{"template": "a $x b", "params": {"$x": [{"$ref": "r"}]}} => "a "+<string r>+" b"
			{"template": {"$concat": ["$x ", {"$attr": "string"}, " $x"]}, "params": {"$x": 1, "$y": 2}} => "1 "+<string n.a>+" 1"
			{"template": {"$concat": ["a $", {"$attr": "string"}, "x b"]}, "params": {"$x": {"$param": "any"}}} => "a "+<string n.a p>+" b"
			{"template": "a", "params": {"$param": "json"}} => <string p>
			{"template": "a", "params": {"$x": {"$param": "any"}}} => fault /params/$x`,
		"RepeatWithNestedLoop": `
			{"for_each": {"A": ["1", {"$ref": "s"}]}, "template": {"id": {"$ref": "r"}, "of": "A"}} => [{"id": @r, "of": "1"}, {"id": @r, "of": @s}]
			{"for_each": {"A": [{"$attr": "string"}]}, "template": ["x", "A/32", {"A": 1}]} => [["x", <string n.a>+"/32", <map n.a>]]
			{"for_each": {"A": [1], "B": {"$param": "list"}}, "template": "A"} => <list p>
			{"for_each": {"A": [], "B": {"$param": "list"}}, "template": "A"} => []
			{"for_each": {"A": [{"$param": "number"}]}, "template": "A"} => fault /for_each/A/0
			{"for_each": {"A": {"$attr": "string"}}, "template": "A"} => uncertain /for_each/A`,
		"StrSplit": `
			[",", {"$param": "string"}] => <list p>
			["", {"$attr": "string"}, 0] => <string n.a>
			["", {"$param": "string"}, 0] => fault /0`,
		"MakeURL": `
			{"scheme": "http", "host": {"$attr": "string"}, "port": 80, "path": "/v1"} => "http://"+<string n.a>+":80/v1"
			{"host": "h", "path": {"$concat": ["/a b/", {"$ref": "r"}]}} => "//h/a%20b/"+@r`,
		"Digest":           `["md6", {"$param": "string"}] => fault /0`,
		"ListConcat":       `[[{"$ref": "r"}], [1]] => [@r, 1]`,
		"ListConcatUnique": `[[{"$ref": "r"}, null], [{"$ref": "r"}]] => [@r, null]`,
		"Filter": `
			[["", null], [{"$ref": "r"}, ""]] => [@r]
			[[""], [{"$param": "string"}]] => <list p>`,
		"Contains": `
			["a", [{"$param": "any"}, "a"]] => true
			["a", [{"$param": "any"}]] => <boolean p>`,
		"Equals": `[[1, {"$param": "any"}], [2, 3]] => false`,
		"MapMerge": `
			[{"a": {"$attr": "any"}}, {"b": 1}] => {"a": <any n.a>, "b": 1}
			[{"a": {"$attr": "any"}}, {"$param": "json"}] => <map n.a p>`,
		"MapReplace": `[{"a": "x", "b": 1}, {"values": {"$param": "json"}}] => {"a": <any p>, "b": 1}`,
		"Select":     `[0, [{"$ref": "r"}, {"$param": "any"}]] => @r`,
	}.run(t)
}

func TestSecrets(t *testing.T) {
	table{
		"JoinMultiple": `["", ["a", [{"$secret": 1}]]] => secret("a[1]")`,
		"ReplaceJson": `
			{"template": "x", "params": {"x": {"$secret": ""}}} => secret("")
			{"template": "x", "params": {"y": {"$secret": "s"}}} => "x"
			{"template": "x", "params": {"$secret": {"": 1}}} => fault /params`,
		"Repeat":     `{"for_each": {"A": {"$secret": ["s"]}}, "template": ["b", "bA", {"A": 1}]} => [["b", secret("bs"), secret({"s": 1})]]`,
		"StrSplit":   `[",", {"$secret": "a,b"}] => secret(["a", "b"])`,
		"Digest":     `["md5", {"$secret": "abc"}] => secret("900150983cd24fb0d6963f7d28e17f72")`,
		"ListConcat": `[["a"], {"$secret": ["s"]}] => ["a", secret("s")]`,
		"Equals":     `[{"$secret": 1}, 2] => secret(false)`,
		"MapMerge": `
			[{"a": 1}, {"b": {"$secret": 2}}] => {"a": 1, "b": secret(2)}
			[{"a": 1}, {"$secret": {"b": 2}}] => secret({"a": 1, "b": 2})`,
	}.run(t)
}

func TestMessages(t *testing.T) {
	for _, c := range []struct{ function, args, message, help string }{
		{"list_join Join", `[",", [80]]`, "an item of list_join must be a string, not the number 80", "quote it"},
		{"list_join Join", `[",", [], []]`, "list_join takes 2 arguments, not 3", "2015-10-15"},
		{"make_url MakeURL", `{"hots": "h"}`, `make_url does not take the key "hots"`, `did you mean "host"?`},
		{"filter Filter", `{"$call": []}`, "the arguments of filter must be a list written in place, not a function call", "the form is filter: ["},
	} {
		_, fault := apply(lookup(t, c.function), parse(t, c.args))
		if fault == nil || fault.Message != c.message || !strings.Contains(fault.Help, c.help) {
			t.Errorf("%s %s: got %+v", c.function, c.args, fault)
		}
	}
}

func TestEveryFunctionOfEveryVersionIsDescribed(t *testing.T) {
	for _, v := range versions.All() {
		for _, name := range slices.Concat(slices.Collect(maps.Keys(v.Functions)), v.RejectedFunctions, v.ConditionFunctions) {
			if f := function.Named(name); f.Usage == "" || f.Doc == "" || (f.Takes == function.Data) != (f.IsPure() || f.Evaluate != nil) {
				t.Errorf("%s of version %s has the descriptor %+v", name, v.Date, f)
			}
		}
	}
}

func TestCheckPassesOverUnreadableText(t *testing.T) {
	if fault := lookup(t, "Join").Check(&ir.Expr{Kind: ir.BadExpr}); fault != nil {
		t.Errorf("a syntax error is reported again: %+v", fault)
	}
}

func TestTrailsPassThrough(t *testing.T) {
	place := ir.Span{File: ir.NewFile("t.yaml", "x"), End: 1}
	item := ir.String("x").At(place)
	list := ir.List(item)
	for function, args := range map[string]ir.Value{
		"ListConcatUnique": ir.List(list),
		"Filter":           ir.List(ir.List(ir.Null()), list),
		"Select":           ir.List(ir.Int(0), ir.List(list)),
		"Repeat":           parse(t, `{"template": "A"}`).With("for_each", ir.Map(ir.Entry{Key: "A", Value: list})),
	} {
		if got, fault := lookup(t, function).Run(args); fault != nil || got.Items()[0].Origin() != place {
			t.Errorf("%s: the item lost its place (%+v)", function, fault)
		}
	}
}
