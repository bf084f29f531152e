package cloud

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
)

// settings describe one cloud, under the keys of clouds.yaml with those of
// "auth" moved up. OS_PROJECT_NAME is "project_name". gophercloud's own readers
// know neither OS_USER_DOMAIN_NAME nor endpoint overrides, and their errors
// quote the file, passwords included.
type settings map[string]string

// Configured reports whether a cloud is named, by name or by the environment.
// It reads no file.
func Configured(name string) bool {
	return cmp.Or(name, os.Getenv("OS_CLOUD"), os.Getenv("OS_AUTH_URL")) != ""
}

// A Choice says where to log in. What is empty is left to the environment.
type Choice struct {
	Cloud, Region string
	// Fixed makes the region that clouds.yaml gives the cloud beat OS_REGION_NAME.
	Fixed bool
}

// loadSettings reads the named cloud, or else OS_CLOUD, or else OS_* alone.
func loadSettings(choice Choice) (settings, error) {
	environment := environmentSettings()
	name := cmp.Or(choice.Cloud, environment["cloud"])
	if choice.Fixed && choice.Region == "" {
		own, _ := fileSettings(name, "") // its error comes again below
		choice.Region = own["region_name"]
	}
	environment.take(settings{"region_name": choice.Region}, "region_name")
	if name == "" {
		if environment["auth_url"] == "" {
			return nil, errors.New("no cloud is configured: name one of clouds.yaml with --os-cloud or OS_CLOUD, or set OS_AUTH_URL and the other OS_* variables")
		}
		return environment, nil
	}
	s, err := fileSettings(name, environment["region_name"])
	if err != nil {
		return nil, err
	}
	s.take(environment, "region_name", "interface", "cacert", "cert", "key", "insecure")
	for key := range environment {
		if strings.HasSuffix(key, "_region_name") || strings.HasSuffix(key, "_interface") || strings.HasPrefix(key, "has_") { // a service's own
			s.take(environment, key)
		}
	}
	s.supplement(environment)
	return s, nil
}

func environmentSettings() settings {
	s := settings{}
	for _, variable := range os.Environ() {
		key, value, _ := strings.Cut(variable, "=")
		if key, ok := strings.CutPrefix(key, "OS_"); ok && value != "" {
			s.set(strings.ToLower(key), value)
		}
	}
	return s
}

// set also knows the older spellings.
func (s settings) set(key, value string) {
	switch key {
	case "auth_token":
		s["token"] = cmp.Or(s["token"], value)
	case "authorization_code":
		s["code"] = cmp.Or(s["code"], value)
	case "auth_plugin":
		s["auth_type"] = cmp.Or(s["auth_type"], value)
	default:
		s[key] = value
	}
}

func (s settings) take(other settings, keys ...string) {
	for _, key := range keys {
		if other[key] != "" {
			s[key] = other[key]
		}
	}
}

// filled puts the settings in the place of {region_name} and the like, as the Python clients do. Secrets stay out.
func (s settings) filled(text string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	pairs := []string{"{region_name}", s["region_name"]}
	for key, value := range s {
		if !slices.Contains(secretKeys, key) {
			pairs = append(pairs, "{"+key+"}", value)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// first returns the value of the first key that has one.
func (s settings) first(keys ...string) string {
	for _, key := range keys {
		if s[key] != "" {
			return s[key]
		}
	}
	return ""
}

// is reports whether a setting is the given boolean.
func (s settings) is(key string, want bool) bool {
	words := []string{"false", "no", "off", "0"}
	if want {
		words = []string{"true", "yes", "on", "1"}
	}
	return slices.Contains(words, strings.ToLower(s[key]))
}
