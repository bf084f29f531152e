package sarif

// The parts of SARIF 2.1.0 that hotc writes.
type (
	log struct {
		Version string `json:"version"`
		Schema  string `json:"$schema"`
		Runs    []run  `json:"runs"`
	}
	run struct {
		Tool struct {
			Driver driver `json:"driver"`
		} `json:"tool"`
		Invocations []invocation        `json:"invocations,omitzero"`
		Bases       map[string]artifact `json:"originalUriBaseIds"`
		ColumnKind  string              `json:"columnKind"`
		Results     []result            `json:"results"`
	}
	driver struct {
		Name    string `json:"name"`
		Version string `json:"version"`
		Rules   []rule `json:"rules"`
	}
	invocation struct {
		Successful    bool           `json:"executionSuccessful"`
		Notifications []notification `json:"toolExecutionNotifications"`
	}
	notification struct {
		Message message `json:"message"`
	}
	rule struct {
		ID          string  `json:"id"`
		Summary     message `json:"shortDescription"`
		Description message `json:"fullDescription"`
		Help        message `json:"help"`
		Default     struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration,omitzero"`
	}
	result struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      message           `json:"message"`
		Locations    []location        `json:"locations,omitzero"`
		Related      []location        `json:"relatedLocations,omitzero"`
		Fingerprints map[string]string `json:"partialFingerprints"`
	}
	location struct {
		ID       int `json:"id,omitzero"`
		Physical struct {
			Artifact artifact `json:"artifactLocation"`
			Region   region   `json:"region"`
		} `json:"physicalLocation"`
		Message message `json:"message,omitzero"`
	}
	artifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId,omitzero"`
	}
	region struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	message struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitzero"`
	}
)
