# shellcheck shell=sh
# What the boot scripts share.

PATH=$PATH:/usr/local/bin:/opt/puppetlabs/bin:/opt/hotc/venv/bin

has() { command -v "$1" >/dev/null; }

has_systemd() { [ -d /run/systemd/system ]; }

install_package() {
    if has apt-get; then
        DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=600 -o Acquire::Retries=5 \
            --no-install-recommends install "$1"
    else
        dnf -q -y install "$1"
    fi
}

# The network may come up late, and another apt may hold the lock on the lists.
update_lists() {
    has apt-get || return 0
    for pause in 5 10 20 40 80; do
        apt-get -q -o APT::Update::Error-Mode=any update && return
        sleep "$pause"
    done
}

install_from_pypi() {
    python3 -m venv /opt/hotc/venv || { install_package python3-venv && python3 -m venv /opt/hotc/venv; } || return
    /opt/hotc/venv/bin/pip install -q setuptools "$1"
}

# need COMMAND PACKAGE... tries the packages until the command is there, since their
# names differ between releases. pypi:NAME is a Python package.
need() {
    wanted=$1
    shift
    has "$wanted" && return
    if [ "$(id -u)" = 0 ]; then
        update_lists
        for package; do
            case $package in
                pypi:*) install_from_pypi "${package#pypi:}" || continue ;;
                *) install_package "$package" || continue ;;
            esac
            has "$wanted" && return
        done
    fi
    echo "hotc: cannot install $wanted; tried $*" >&2
    return 1
}
