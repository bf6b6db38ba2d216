<?xml version="1.0"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN" "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!-- Imports point one way: codec, cli and hive, then hive.create, read and write, hive.compat, hive.table, hadoop, bridge. -->
<import-control pkg="io.decant" strategyOnMismatch="allowed">
  <subpackage name="bridge">
    <disallow pkg="org.apache"/>
    <disallow pkg="io.decant"/>
  </subpackage>
  <subpackage name="hadoop">
    <allow pkg="io.decant.bridge"/>
    <disallow pkg="io.decant"/>
    <disallow pkg="org.apache.hadoop.hive"/>
  </subpackage>
  <subpackage name="hive">
    <disallow pkg="io.decant.cli"/>
    <disallow pkg="io.decant.codec"/>
    <subpackage name="table">
      <disallow pkg="io.decant.hive"/>
    </subpackage>
    <subpackage name="compat">
      <allow pkg="io.decant.hive.table"/>
      <disallow pkg="io.decant.hive"/>
    </subpackage>
    <subpackage name="(create|read|write)" regex="true">
      <allow pkg="io.decant.hive.table"/>
      <allow pkg="io.decant.hive.compat"/>
      <disallow pkg="io.decant.hive"/>
    </subpackage>
  </subpackage>
  <subpackage name="codec">
    <allow class="io.decant.hive.compat.Compactor"/>
    <allow class="io.decant.hive.compat.SkippedLines"/>
    <disallow pkg="org.apache.hadoop.hive"/>
    <disallow pkg="io.decant.hive"/>
  </subpackage>
  <subpackage name="cli">
    <disallow pkg="org.apache.hadoop.hive"/>
    <disallow pkg="io.decant.hive"/>
  </subpackage>
</import-control>
