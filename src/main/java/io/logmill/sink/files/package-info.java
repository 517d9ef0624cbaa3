/** Hive tables as files on HDFS or a local disk. */
@NullMarked
package io.logmill.sink.files;

import org.jspecify.annotations.NullMarked;
