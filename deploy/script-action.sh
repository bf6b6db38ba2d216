#!/usr/bin/env bash
# Installs, upgrades or removes Decant on one node of an Azure HDInsight cluster. See docs/hdinsight.md.
#
# Ambari rewrites hive-env.sh and hive-site.xml at each restart, so no configuration is edited. The JAR is linked into
# folders that the start scripts scan anyway: bin/hive puts auxlib/*.jar on the classpath of every Hive service, and
# into hive.aux.jars.path for the tasks, whatever HIVE_AUX_JARS_PATH says.
#
# Azure logs all output and a URL may hold a SAS token, so nothing is traced and no argument is echoed as it came.
set +x -euo pipefail
shopt -s nullglob
umask 022

root=${DECANT_ROOT:-} # prefixes the node's paths, for tests
stack=$root/usr/hdp/current
store=$root/usr/lib/decant-script-action
# Most of these are links to one folder. Those of components that the node lacks dangle or are absent.
hive_homes=("$stack"/hive-{client,metastore,server2,server2-hive,server2-hive2})
spark_jars=("$stack"/spark{2,3}-client/jars)
hadoop_lib=$stack/hadoop-client/lib
classpath=("${hive_homes[@]/%//auxlib}" "${hive_homes[@]/%//lib}" "${spark_jars[@]}" "$hadoop_lib")

fail() {
  echo "decant: $*" >&2
  exit 1
}

usage() {
  cat >&2 << 'USAGE'
usage: script-action.sh install JAR_URL SHA256 [--hadoop]
       script-action.sh remove
  JAR_URL   https://, a Hadoop URL such as wasbs:// or abfs://, or a local path. Put it in single quotes.
  SHA256    the 64 hexadecimal digits that sha256sum prints for the JAR
  --hadoop  put the JAR on Hadoop's own classpath too, for io.compression.codecs
USAGE
  exit 2
}

is_ours() { [[ $(readlink "$1") == "$store"/* ]]; }

checksum() { sha256sum < "$1" | cut -d ' ' -f 1; }

fetch() {
  local url=$1 file=$2 shown=${1%%\?*}
  case $url in
    https://* | http://*)
      curl --fail --silent --show-error --location --globoff --retry 3 --connect-timeout 30 --max-time 600 \
        --output "$file" "$url" 2>&1 | sed 's/?.*//' >&2 ||
        fail "cannot download $shown. Check the address, and that its SAS token allows reading and has not expired."
      ;;
    *\?*) fail "$shown is followed by a query, which only a web address takes. Use https://, or drop the SAS token." ;;
    *://*)
      hdfs dfs -get "$url" "$file" ||
        fail "hdfs dfs cannot read $url. Use a storage account that is attached to the cluster, or https://."
      ;;
    *) cp -- "$url" "$file" || fail "cannot read $url. Put the file on every node, or give a URL." ;;
  esac
}

# Takes away this script's links, and then its JARs, except those with the given name.
prune() {
  local folder file
  for folder in "${classpath[@]}"; do
    for file in "$folder"/decant-*.jar; do
      if is_ours "$file" && [[ ${file##*/} != "$1" ]]; then rm "$file"; fi
    done
  done
  for file in "$store"/decant-*.jar; do
    [[ ${file##*/} == "$1" ]] || rm "$file"
  done
}

install_jar() {
  local url=$1 expected=${2,,} option=${3:-} name actual folder file targets=()
  [[ $expected =~ ^[0-9a-f]{64}$ && $option =~ ^(--hadoop)?$ ]] || usage
  name=${url%%\?*}
  name=${name##*/}
  [[ $name =~ ^decant-[A-Za-z0-9._+-]+\.jar$ ]] || fail "the JAR's name must be like decant-0.3.0.jar. Rename it."

  for folder in "${hive_homes[@]}"; do
    if [[ -d $folder ]]; then targets+=("$folder/auxlib"); fi
  done
  for folder in "${spark_jars[@]}"; do
    if [[ -d $folder ]]; then targets+=("$folder"); fi
  done
  ((${#targets[@]})) || fail "found neither Hive nor Spark in $stack. Run this on head and worker nodes that have one."
  if [[ $option ]]; then
    [[ -d $hadoop_lib ]] || fail "found no $hadoop_lib. Leave out --hadoop on this node."
    targets+=("$hadoop_lib")
  fi

  for folder in "${classpath[@]}"; do
    for file in "$folder"/decant-*.jar; do
      is_ours "$file" || fail "$file was installed another way, and would clash with this one. Delete it first."
      # Dropping the link unasked would break every text read while io.compression.codecs names Decant.
      [[ $folder != "$hadoop_lib" || $option ]] ||
        fail "Decant was installed with --hadoop. Pass it again, or run 'remove' first."
    done
  done

  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  fetch "$url" "$scratch/$name"
  actual=$(checksum "$scratch/$name")
  [[ $actual == "$expected" ]] ||
    fail "$name has the SHA-256 $actual, not $expected. Nothing was changed. Upload it again, or correct the checksum."
  # Running JVMs have the file open, and Tez tells JARs apart by name.
  [[ ! -e $store/$name || $(checksum "$store/$name") == "$actual" ]] ||
    fail "another build is installed as $name. Give this one a name of its own, or run 'remove' first."

  if [[ ! -e $store/$name ]]; then
    mkdir -p "$store"
    install -m 644 "$scratch/$name" "$store/partial"
    mv "$store/partial" "$store/$name"
  fi
  # The old links go before the new ones come, so that no classpath ever has two versions.
  prune "$name"
  for folder in "${targets[@]}"; do
    if [[ ! -d $folder ]]; then
      echo "$folder" >> "$store/created"
      mkdir "$folder"
    fi
    [[ -L $folder/$name ]] || ln -s "$store/$name" "$folder/$name"
    echo "decant: $folder/$name"
  done
  echo "decant: installed $store/$name. Restart the services in Ambari to load it."
}

remove() {
  local folder
  prune ''
  if [[ -f $store/created ]]; then
    while read -r folder; do
      [[ ! -d $folder ]] || rmdir --ignore-fail-on-non-empty "$folder"
    done < "$store/created"
  fi
  rm -f "$store/created" "$store/partial"
  [[ ! -d $store ]] || rmdir --ignore-fail-on-non-empty "$store"
  echo "decant: removed. Restart the services in Ambari to unload it."
}

[[ ${1:-}:$# =~ ^(install:[34]|remove:1)$ ]] || usage
[[ $root || $EUID == 0 ]] || fail "only root can change $stack. Run this as a script action, or with sudo."
if [[ $1 == install ]]; then install_jar "${@:2}"; else remove; fi
