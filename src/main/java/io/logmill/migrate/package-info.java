/** Settings of Flume, Hive and Sqoop in, and DDL out. */
@NullMarked
package io.logmill.migrate;

import org.jspecify.annotations.NullMarked;
