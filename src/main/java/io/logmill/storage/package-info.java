/** Folders on a local disk or HDFS, with the few operations that an exactly-once commit needs. */
@NullMarked
package io.logmill.storage;

import org.jspecify.annotations.NullMarked;
