package cloud

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/hotc-project/hotc/internal/paths"
)

// fileSettings lays secure.yaml over clouds.yaml, and both over their profile.
// The region is the first that the entry lists, unless one is given.
func fileSettings(name, region string) (settings, error) {
	clouds, path, err := readClouds("clouds", "clouds", os.Getenv("OS_CLIENT_CONFIG_FILE"), "")
	if err != nil {
		return nil, err
	}
	secure, _, err := readClouds("secure", "clouds", os.Getenv("OS_CLIENT_SECURE_FILE"), path)
	if err != nil {
		return nil, err
	}
	if clouds[name].settings == nil && secure[name].settings == nil {
		if path == "" {
			return nil, fmt.Errorf("cloud %q is unknown: there is no readable clouds.yaml in %s", name, strings.Join(configFolders(), ", "))
		}
		return nil, fmt.Errorf("cloud %q is not in %s, which has %q", name, path, slices.Sorted(maps.Keys(clouds)))
	}
	layers := []entry{clouds[name], secure[name]}
	profile := cmp.Or(secure[name].first("profile", "cloud"), clouds[name].first("profile", "cloud"))
	if profile != "" {
		public, _, err := readClouds("clouds-public", "public-clouds", "", path)
		if err != nil {
			return nil, err
		}
		layers = slices.Insert(layers, 0, public[profile])
	}
	s := merge(layers, region)
	if s["auth_url"] == "" && profile != "" {
		return nil, fmt.Errorf("cloud %q has no auth_url, and hotc has no profiles of its own: give it one, or put %q in clouds-public.yaml", name, profile)
	}
	return s, nil
}

// An entry is a cloud as one file has it.
type entry struct {
	settings
	regions map[string]settings // what differs in each
}

func merge(layers []entry, region string) settings {
	s := settings{}
	for _, layer := range layers {
		maps.Copy(s, layer.settings)
	}
	region = cmp.Or(region, s["region_name"])
	for _, layer := range layers {
		maps.Copy(s, layer.regions[region])
	}
	return s
}

func configFolders() []string {
	folders := []string{"."}
	if config := os.Getenv("LOCALAPPDATA"); config != "" { // Windows
		folders = append(folders, filepath.Join(config, "OpenStack", "openstack"))
	}
	if config, err := os.UserConfigDir(); err == nil {
		folders = append(folders, filepath.Join(config, "openstack"))
	}
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(home, ".config", "openstack"))
	}
	return slices.Compact(append(folders, "/etc/openstack"))
}

// readClouds reads a section of the chosen file, or else of the first file with
// the stem: beside the neighbour, then in the usual folders. The path is empty
// if there is no such file.
func readClouds(stem, section, chosen, neighbour string) (clouds map[string]entry, path string, err error) {
	folders := configFolders()
	if neighbour != "" {
		folders = slices.Insert(folders, 0, filepath.Dir(neighbour))
	}
	var names []string
	for _, folder := range folders {
		for _, extension := range []string{".yaml", ".yml", ".json"} {
			names = append(names, filepath.Join(folder, stem+extension))
		}
	}
	data, path, err := readFirst(paths.Given.ReadFile, chosen, names)
	if err != nil {
		return nil, "", err
	}
	if clouds, err = parseClouds(data, section); err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	return clouds, path, nil
}

func readFirst(read func(string) ([]byte, error), chosen string, others []string) (data []byte, path string, err error) {
	for _, path := range slices.Insert(others, 0, chosen) {
		data, err := read(path)
		// The machine's own file is often for root alone, and the Python clients pass over it.
		if !errors.Is(err, fs.ErrNotExist) && (!errors.Is(err, fs.ErrPermission) || path == chosen) {
			return data, path, err
		}
	}
	return nil, "", nil
}

func parseClouds(data []byte, section string) (map[string]entry, error) {
	var sections map[string]yaml.Node
	var entries map[string]map[string]yaml.Node
	err := yaml.Unmarshal(data, &sections)
	if node, ok := sections[section]; ok {
		err = node.Decode(&entries)
	}
	if err != nil {
		return nil, withoutContent(err)
	}
	clouds := map[string]entry{}
	for name, nodes := range entries {
		if clouds[name], err = parseEntry(nodes); err != nil {
			return nil, withoutContent(err)
		}
	}
	return clouds, nil
}

func parseEntry(nodes map[string]yaml.Node) (e entry, err error) {
	if e.settings, err = parseSettings(nodes); err != nil {
		return e, err
	}
	if first, _, several := strings.Cut(e.settings["region_name"], ","); several { // the older way to list them
		e.settings["region_name"] = first
	}
	e.regions = map[string]settings{}
	for _, node := range slices.Concat(aliased(nodes["regions"]).Content, aliased(nodes["region_name"]).Content) {
		var region struct {
			Name   string
			Values map[string]yaml.Node
		}
		_ = node.Decode(&region) // a region is a name or a map
		name := cmp.Or(region.Name, aliased(*node).Value)
		e.settings["region_name"] = cmp.Or(e.settings["region_name"], name)
		if e.regions[name], err = parseSettings(region.Values); err != nil {
			return e, err
		}
	}
	return e, nil
}

func parseSettings(nodes map[string]yaml.Node) (settings, error) {
	s := settings{}
	s.takeScalars(nodes)
	if node, ok := nodes["auth"]; ok {
		var auth map[string]yaml.Node
		if err := node.Decode(&auth); err != nil {
			return nil, err
		}
		s.takeScalars(auth)
	}
	return s, nil
}

// withoutContent keeps only the line of a YAML error, since the rest can quote a password.
func withoutContent(err error) error {
	var line int
	if _, rest, ok := strings.Cut(err.Error(), "line "); ok {
		if _, err := fmt.Sscanf(rest, "%d", &line); err == nil {
			return fmt.Errorf("line %d is not valid in a file of clouds", line)
		}
	}
	return errors.New("not valid YAML: quote any value that starts with a symbol")
}

// aliased returns what an alias stands for, and any other node as it is.
func aliased(node yaml.Node) yaml.Node {
	if node.Alias != nil {
		return *node.Alias
	}
	return node
}

func (s settings) takeScalars(nodes map[string]yaml.Node) {
	for key, node := range nodes {
		if node = aliased(node); node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
			s.set(strings.ReplaceAll(key, "-", "_"), node.Value)
		}
	}
}
