package octavia

import (
	"errors"

	"github.com/hotc-project/hotc/internal/pattern"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var (
	_ = accept.Define(service, L7Policy, fitsSchema(PolicyRequest), checkPolicyFitsListener)
	_ = accept.Define(service, L7Rule, fitsSchema(RuleRequest), checkRuleKey, checkComparison, checkRuleCount)
)

func checkPolicyFitsListener(c *accept.Check) {
	if listener, found := c.Linked(c.Key("listener"), Listener); found {
		checkPoolFits(c, listener, c.Key("redirect_pool"))
		if provider := providerOf(c, listener); provider.Text() == "ovn" {
			c.Doubt(c.Key("listener"), "the provider ovn has no layer 7 policies").Also(provider, "the provider is chosen here").Helpf("use the provider amphora")
		}
	}
}

func checkRuleKey(c *accept.Check) {
	if kind, key := c.Get("type").Text(), c.Key("key"); (kind == "HEADER" || kind == "COOKIE") && facts.Check("header.name", key.Value) != nil {
		c.Refuse(key, "key has the value %s, which is not the name of a header or a cookie", key).Helpf("give the name alone, with no colon and no space")
	}
}

func checkComparison(c *accept.Check) {
	kind, comparison, value := c.Get("type").Text(), c.Key("compare_type"), c.Key("value")
	switch how := comparison.Text(); {
	case ir.Equal(value.Value, ir.String("")):
		c.Refuse(value, "value is empty, so there is nothing to compare with")
	case kind == "FILE_TYPE" && how != "" && how != "EQUAL_TO" && how != "REGEX":
		c.Refuse(comparison, "a rule of type FILE_TYPE cannot compare by %s", comparison).Also(c.Key("type"), "the type is set here").Helpf("use EQUAL_TO or REGEX")
	case how == "" || kind == "" || !value.IsKnown():
	case how == "REGEX":
		if err := pattern.Check(value.Text()); err != nil && !errors.Is(err, pattern.ErrUnsupported) {
			o := c.Refuse(value, "value is %s, which is not a regular expression", value)
			if !value.IsSecret() {
				o.Message += ": " + err.Error()
			}
		}
	case kind == "COOKIE" && facts.Check("cookie.value", value.Value) != nil:
		c.Refuse(value, "value is %s, which has a character that a cookie cannot hold", value).Helpf("use ASCII with no space, double quote, semicolon or backslash")
	case kind != "COOKIE" && facts.Check("header.value", value.Value) != nil:
		c.Refuse(value, "value is %s, which has white space or a character beyond ASCII", value).Helpf(`put a text with spaces in double quotes that YAML keeps, as in '"a b"'`)
	}
}

var rulesByPolicy = accept.By(L7Rule, "l7policy")

func checkRuleCount(c *accept.Check) {
	const most = 50
	if policy := c.Key("l7policy"); c.Exceeds(rulesByPolicy, accept.KeyOf(policy.Value), most) {
		c.Refuse(policy, "the policy has more than %d rules", most).Causes(endless)
	}
}
