//go:build lab

package cli

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

type workflow struct {
	Env  variables
	Jobs map[string]struct {
		Steps []struct {
			ID, If, Run, Uses string
			Env, With         variables
		}
	}
}

// github plays GitHub Actions.
type github struct {
	*site

	workflow  workflow
	context   variables         // the values of expressions
	artifacts map[string]string // folders, by run and name
	summary   string
}

var expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

func (g *github) expand(into, from variables) variables {
	for name, value := range from {
		into[name] = expression.ReplaceAllStringFunc(value, func(text string) string {
			value, ok := g.context[expression.FindStringSubmatch(text)[1]]
			if !ok {
				g.Fatalf("%s has no value", text)
			}
			return value
		})
	}
	return into
}

func (g *github) job(run, name string) (failure error) {
	dir, temp := g.TempDir(), g.TempDir()
	file := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(temp, name)) // a step need not write it
		return strings.TrimSuffix(string(text), "\n")
	}
	for _, step := range g.workflow.Jobs[name].Steps {
		if failure != nil && step.If != "${{ !cancelled() }}" {
			continue
		}
		with := g.expand(variables{}, step.With)
		switch action, _, _ := strings.Cut(step.Uses, "@"); action {
		case "actions/checkout":
			g.check(os.CopyFS(dir, os.DirFS(g.repository)))
		case "actions/upload-artifact":
			g.artifacts[run+with["name"]] = g.TempDir()
			for path := range strings.FieldsSeq(with["path"]) {
				text := must(os.ReadFile(filepath.Join(dir, path)))
				g.refuseSecrets(text)
				g.check(os.WriteFile(filepath.Join(g.artifacts[run+with["name"]], path), text, 0o666))
			}
		case "actions/download-artifact":
			if with["github-token"] == "" { // without it the action looks in its own run
				with["run-id"] = run
			}
			g.check(os.CopyFS(dir, os.DirFS(g.artifacts[with["run-id"]+with["name"]])))
		case "":
			if strings.Contains(step.Run, "${{") {
				g.Fatalf("an expression becomes shell code in: %s", step.Run)
			}
			env := g.expand(g.expand(variables{
				"PATH": cmp.Or(file("path"), "/bin") + ":/usr/bin:/bin", "RUNNER_TEMP": temp,
				"GITHUB_PATH": temp + "/path", "GITHUB_OUTPUT": temp + "/output", "GITHUB_STEP_SUMMARY": temp + "/summary",
				"GITHUB_API_URL": g.url, "GITHUB_REPOSITORY": "o/r", "GITHUB_SHA": "merged",
			}, g.workflow.Env), step.Env)
			failure = cmp.Or(failure, g.command(dir, env, "bash", "-eo", "pipefail", "-c", step.Run))
			key, value, _ := strings.Cut(file("output"), "=")
			g.context["steps."+step.ID+".outputs."+key], g.summary = value, file("summary")
		default:
			g.Fatalf("this test cannot play %s", step.Uses)
		}
	}
	return failure
}

func TestRecipeForGitHub(t *testing.T) {
	g := &github{site: newSite(t), artifacts: map[string]string{}}
	g.read("github.yml", &g.workflow)
	g.workflow.Env["STACK"] = g.stack
	g.context = variables{"vars.HOTC_URL": g.url + "/hotc", "vars.HOTC_SHA256": g.checksum, "vars.OS_AUTH_URL": g.secrets["OS_AUTH_URL"], "github.token": "t"}
	g.context["github.event.number"] = "42"
	g.takeComments("/repos/o/r/issues/42/comments", "Authorization", "Bearer t")
	for name, value := range g.secrets {
		g.context["secrets."+name] = value
	}
	g.answer("/repos/o/r/commits/merged/pulls", "Authorization", "Bearer t",
		fixed(`[{"merged_at": null, "head": {"sha": "open"}}, {"merged_at": "2026-01-01T00:00:00Z", "head": {"sha": "reviewed"}}]`))
	g.answer("/repos/o/r/actions/workflows/hotc.yml/runs?event=pull_request&status=success&head_sha=reviewed", "Authorization", "Bearer t",
		fixed(`{"workflow_runs": [{"id": 12345678901}]}`))

	g.check(g.job("12345678901", "plan"))
	g.showsFailedPreview(g.context, "secrets.HOTC_STATE_KEY", func() error { return g.job("12345678901", "preview") })
	g.check(g.job("12345678901", "preview"))
	g.expectShown(g.summary)
	g.expectShown(g.comment.Load())
	g.refusesStalePlan(func() error { return g.job("2", "fetch") })
	g.check(g.job("3", "fetch"))
	g.refusesMoreThanShown(func() error { return g.job("3", "apply") })
	g.check(g.job("3", "apply"))
	g.expectApplied()
}

type gitlabJob struct {
	Before      []string `yaml:"before_script"`
	Script      []string
	Needs       []string
	Environment any // a name or a map
	Variables   variables
	Artifacts   struct{ Paths []string }
}

func TestRecipeForGitLab(t *testing.T) {
	s := newSite(t)
	var pipeline struct {
		Variables variables
		Jobs      map[string]gitlabJob `yaml:",inline"`
	}
	s.read("gitlab-ci.yml", &pipeline)
	maps.Copy(pipeline.Variables, variables{
		"STACK": s.stack, "HOTC_URL": s.url + "/hotc", "HOTC_SHA256": s.checksum, "READ_API_TOKEN": "t",
		"CI_API_V4_URL": s.url, "CI_PROJECT_ID": "7", "CI_COMMIT_SHA": "merged", "CI_MERGE_REQUEST_IID": "42", "COMMENT_TOKEN": "c",
	})
	artifacts := map[string]string{"plan": t.TempDir(), "preview": t.TempDir(), "fetch": t.TempDir()}
	artifact := func(job, name string) []byte { return must(os.ReadFile(filepath.Join(artifacts[job], name))) }
	run := func(name string) error {
		job, dir, env := pipeline.Jobs[name], t.TempDir(), maps.Clone(pipeline.Variables)
		if job.Variables["GIT_STRATEGY"] != "none" {
			s.check(os.CopyFS(dir, os.DirFS(s.repository)))
		}
		for _, earlier := range job.Needs {
			s.check(os.CopyFS(dir, os.DirFS(artifacts[earlier])))
		}
		if job.Environment != nil {
			maps.Copy(env, s.secrets)
		}
		script := strings.Join(append(pipeline.Jobs["default"].Before, job.Script...), "\n")
		if err := s.command(dir, env, "bash", "-eo", "pipefail", "-c", script); err != nil {
			return err
		}
		for _, path := range job.Artifacts.Paths {
			s.check(os.Rename(filepath.Join(dir, path), filepath.Join(artifacts[name], path)))
			s.refuseSecrets(artifact(name, path))
		}
		return nil
	}
	s.answer("/projects/7/repository/commits/merged/merge_requests", "Private-Token", "t", fixed(`[{"iid": 1, "state": "closed"}, {"iid": 42, "state": "merged"}]`))
	for _, name := range []string{"plan.json", "preview.json"} {
		s.answer("/projects/7/jobs/artifacts/refs%2Fmerge-requests%2F42%2Fhead/raw/"+name+"?job=preview", "Private-Token", "t", func() []byte { return artifact("preview", name) })
	}
	s.takeComments("/projects/7/merge_requests/42/notes", "Private-Token", "c")

	s.check(run("plan"))
	s.showsFailedPreview(s.secrets, "HOTC_STATE_KEY", func() error { return run("preview") })
	s.check(run("preview"))
	s.expectShown(s.comment.Load())
	s.refusesStalePlan(func() error { return run("fetch") })
	s.check(run("fetch"))
	s.refusesMoreThanShown(func() error { return run("apply") })
	s.check(run("apply"))
	s.expectApplied()
}

type zuulJob struct {
	Name, Parent, Run string
	Vars              map[string]any
	Secrets           []struct{ Name string }
}

// The playbooks run in a real Ansible, with the stand-ins of testdata/zuul.
func TestRecipeForZuul(t *testing.T) {
	s, builds := newSite(t), t.TempDir()
	var items []struct {
		Job    zuulJob
		Secret struct{ Data variables }
	}
	s.read("zuul/zuul.d/hotc.yaml", &items)
	jobs, secret := map[string]zuulJob{}, variables{}
	for _, item := range items {
		jobs[item.Job.Name] = item.Job
		for name := range item.Secret.Data {
			secret[name] = s.secrets[name]
		}
	}
	run := func(pipeline, name string) error {
		job, logs, settings := jobs[name], filepath.Join(builds, pipeline, name), filepath.Join(t.TempDir(), "variables.json")
		s.check(os.MkdirAll(logs, 0o777))
		vars := maps.Clone(jobs[job.Parent].Vars)
		maps.Copy(vars, job.Vars)
		maps.Copy(vars, map[string]any{
			"hotc_url": s.url + "/hotc", "hotc_sha256": s.checksum, "hotc_stack": s.stack, "test_builds": builds,
			"zuul": map[string]any{"pipeline": pipeline, "project": variables{"src_dir": s.repository}, "executor": variables{"log_root": logs}},
		})
		for _, use := range job.Secrets {
			vars[use.Name] = secret
		}
		s.check(os.WriteFile(settings, must(json.Marshal(vars)), 0o600))
		return s.command(t.TempDir(), variables{"ANSIBLE_CONFIG": must(filepath.Abs("testdata/zuul/ansible.cfg"))},
			"ansible-playbook", "-v", "-c", "local", "-i", "localhost,", "-e", "@"+settings, must(filepath.Abs(filepath.Join(recipes, "zuul", job.Run))))
	}

	s.check(run("gate", "hotc-plan"))
	s.check(os.RemoveAll(s.repository)) // the later jobs must need only the plan
	s.check(run("gate", "hotc-preview"))
	var returned struct{ Zuul struct{ Warnings []string } }
	s.check(json.Unmarshal(must(os.ReadFile(filepath.Join(builds, "gate/hotc-preview/returned.json"))), &returned))
	s.expectShown(returned.Zuul.Warnings)
	s.refusesMoreThanShown(func() error { return run("promote", "hotc-apply") })
	s.check(run("promote", "hotc-apply"))
	s.expectApplied()
}
