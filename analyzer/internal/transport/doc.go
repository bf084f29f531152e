// Package transport holds the rules on how a guest and the cloud reach each
// other, checked against the target and the backend.
package transport
