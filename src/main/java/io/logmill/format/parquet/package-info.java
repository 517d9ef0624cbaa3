/** Parquet files, through parquet-java. */
@NullMarked
package io.logmill.format.parquet;

import org.jspecify.annotations.NullMarked;
