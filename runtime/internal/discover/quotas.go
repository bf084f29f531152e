package discover

import (
	"context"
	"sync"

	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

// A meter is where one service shows a project's quotas with their use.
type meter struct {
	service      cloud.Kind
	path, suffix string // around the project's id
	key, used    string
	names        []string // of the quotas
}

func meters() []meter {
	return []meter{
		{cloud.Compute, "/os-quota-sets", "/detail", "quota_set", "in_use", []string{"instances", "cores", "ram", "key_pairs", "server_groups"}},
		{cloud.Network, "/quotas", "/details", "quota", "used", []string{"network", "subnet", "port", "router", "floatingip", "security_group", "security_group_rule"}},
		{cloud.BlockStorage, "/os-quota-sets", "?usage=true", "quota_set", "in_use", []string{"volumes", "gigabytes"}},
	}
}

// quotas gives the amount for each quota that is shown, and -1 where there is no limit.
func quotas(ctx context.Context, c *cloud.Cloud, meters []meter, amount func(limit, used int64) int64) (map[string]int64, error) {
	var mutex sync.Mutex
	found := map[string]int64{}
	return found, parallel.Each(len(meters), meters, func(_ int, m meter) error {
		if !c.Has(m.service) {
			return nil
		}
		set, err := c.Service(m.service).Show(ctx, m.path+cloud.Path(c.ProjectID)+m.suffix, m.key)
		mutex.Lock()
		defer mutex.Unlock()
		for _, name := range m.names {
			if limit := set.Get(name, "limit"); limit.IsNumber() && limit.Int() >= 0 {
				found[name] = amount(limit.Int(), set.Get(name, m.used).Int())
			} else if limit.IsNumber() {
				found[name] = -1
			}
		}
		return unlessRefused(err)
	})
}
