/** Keeps a file sink's table up to date in a Hive metastore. */
@NullMarked
package io.logmill.sink.files.metastore;

import org.jspecify.annotations.NullMarked;
