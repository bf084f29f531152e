// Package parameter holds the rules on values that never arrive where they are
// meant to: parameters that are not read or not passed on, settings that an
// environment loses, and comparisons that cannot hold.
package parameter
