/** Keeps a Hive metastore told of a file sink's table. */
@NullMarked
package io.logmill.sink.files.metastore;

import org.jspecify.annotations.NullMarked;
