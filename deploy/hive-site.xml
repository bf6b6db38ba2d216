<?xml version="1.0" encoding="UTF-8"?>
<!--
  Decant's settings, to merge into hive-site.xml. On HDInsight enter them in Ambari, which rewrites that file.
  A value replaces the site's own, so where one is set already, append Decant's part to it.
-->
<configuration>

  <!--
    Lets JDBC clients list a Decant table's columns, and keeps column comments. The value is the default lists of
    Hive 3.1 and 4.0, and then Decant. HiveServer2 reads the first name, and the metastore prefers the second.
  -->
  <property>
    <name>hive.serdes.using.metastore.for.schema</name>
    <value>org.apache.hadoop.hive.ql.io.orc.OrcSerde,org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe,org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe,org.apache.hadoop.hive.serde2.dynamic_type.DynamicSerDe,org.apache.hadoop.hive.serde2.MetadataTypedColumnsetSerDe,org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe,org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe,org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe,org.apache.hadoop.hive.serde2.OpenCSVSerde,io.decant.hive.DecantSerDe</value>
  </property>
  <property>
    <name>metastore.serdes.using.metastore.for.schema</name>
    <value>org.apache.hadoop.hive.ql.io.orc.OrcSerde,org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe,org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe,org.apache.hadoop.hive.serde2.dynamic_type.DynamicSerDe,org.apache.hadoop.hive.serde2.MetadataTypedColumnsetSerDe,org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe,org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe,org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe,org.apache.hadoop.hive.serde2.OpenCSVSerde,io.decant.hive.DecantSerDe</value>
  </property>

  <!-- Lets users SET Decant's defaults under Ranger or SQL-standard authorization. Join patterns with |. -->
  <property>
    <name>hive.security.authorization.sqlstd.confwhitelist.append</name>
    <value>decant\.default\..*</value>
  </property>

  <!--
    A default for all Decant tables. Any property of docs/properties.md can follow "decant.default.".

  <property>
    <name>decant.default.serialization.encoding</name>
    <value>windows-1252</value>
  </property>
  <property>
    <name>decant.default.decant.max.memory.bytes</name>
    <value>268435456</value>
  </property>
  -->

  <!--
    A ceiling that no table and no SET can pass; docs/properties.md lists them. A task reads it from its node's
    /etc/hadoop/conf/core-site.xml or /etc/hive/conf/hive-site.xml.

  <property>
    <name>decant.ceiling.process.memory.bytes</name>
    <value>1073741824</value>
  </property>
  -->

  <!--
    Another folder for the native library and nested archives, if java.io.tmpdir is noexec or small. It must be
    writable on every node. Code is loaded from it, so users must not SET it. For CURRENT_LIST put what
    "SET hive.conf.restricted.list;" prints, or Hive's own restrictions are lost.

  <property>
    <name>decant.tmp.dir</name>
    <value>/var/tmp/decant</value>
  </property>
  <property>
    <name>hive.conf.restricted.list</name>
    <value>CURRENT_LIST,decant.tmp.dir</value>
  </property>
  -->

  <!--
    The Hadoop codecs of docs/codecs.md. Every JVM that reads this setting needs the JAR, or all of its text reads
    fail. For CURRENT_LIST put what "SET io.compression.codecs;" prints, if anything.

  <property>
    <name>io.compression.codecs</name>
    <value>CURRENT_LIST,io.decant.codec.ZipCodec,io.decant.codec.SevenZipCodec,io.decant.codec.TarCodec,io.decant.codec.TgzCodec,io.decant.codec.TarGzCodec</value>
  </property>
  -->

</configuration>
