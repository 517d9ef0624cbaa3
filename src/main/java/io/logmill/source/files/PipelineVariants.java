package io.logmill.source.files;

import io.logmill.api.FieldReference;
import io.logmill.api.Parser;
import io.logmill.config.ColumnDefinition;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.format.Delimiters;
import io.logmill.config.parser.ParserDefinition;
import io.logmill.config.yaml.Location;
import io.logmill.format.HivePaths;
import io.logmill.parse.Parsers;
import io.logmill.pipeline.DefaultColumns;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import io.logmill.storage.FoundFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The variants of one pipeline for different kinds of files. All of them give rows that fit the pipeline's sinks. */
public final class PipelineVariants {
    private final PipelineDefinition definition;
    private final Compiler compiler;
    private final Set<String> allFolders = new HashSet<>();
    private final Map<Set<String>, Pipeline> byFolders = new HashMap<>();

    public interface Compiler {
        Pipeline compile(PipelineDefinition definition) throws IOException;
    }

    public PipelineVariants(PipelineDefinition definition, List<FoundFile> files, Compiler compiler) {
        this.definition = definition;
        this.compiler = compiler;
        files.forEach(file ->
                allFolders.addAll(HivePaths.valuesIn(file.folder().location()).keySet()));
    }

    /** The form that the sinks are made for. */
    public Pipeline forSinks() throws IOException {
        return forFolders(allFolders);
    }

    /** A column that is named like a {@code name=value} folder reads the folder, if no record can have its field. */
    synchronized Pipeline forFolders(Set<String> folders) throws IOException {
        Pipeline pipeline = byFolders.get(folders);
        if (pipeline == null) {
            Parser parser = Parsers.create(definition.parser());
            List<ColumnDefinition> columns = new ArrayList<>();
            for (ColumnDefinition column : DefaultColumns.expand(definition.columns(), definition, parser)) {
                String name = column.column().name();
                int position = 1
                        + (int) columns.stream()
                                .filter(ColumnDefinition::readsFields)
                                .count();
                boolean isInFolder = column.from().isEmpty()
                        && column.readsFields()
                        && folders.contains(lowerCase(name))
                        && (!parser.maySupply(new FieldReference(name, position, true)) || leavesPartitionsOut());
                columns.add(isInFolder ? column.readingHeader(lowerCase(name)) : column);
            }
            addPartitionColumns(columns);
            pipeline = compiler.compile(definition.with(definition.parser(), columns));
            byFolders.put(folders, pipeline);
        }
        return pipeline;
    }

    /** Partitioned text has no field for a partition, wherever among the columns that stands. */
    private boolean leavesPartitionsOut() {
        return definition.parser() instanceof ParserDefinition.Delimited delimited
                && delimited.delimiters().style() == Delimiters.Style.HIVE
                && !delimited.header()
                && !delimited.ignoresExtraFields();
    }

    /** A sink may be partitioned by a folder for which there is no column. */
    private void addPartitionColumns(List<ColumnDefinition> columns) throws IOException {
        for (Map.Entry<String, Location> source : definition.sinks().stream()
                .flatMap(sink -> sink.partitionSources().entrySet().stream())
                .toList()) {
            String name = lowerCase(source.getKey());
            if (allFolders.contains(name) && columns.isEmpty()) {
                columns.addAll(compiler.compile(definition).parsedColumns());
            }
            if (allFolders.contains(name)
                    && columns.stream()
                            .noneMatch(column -> column.column().name().equalsIgnoreCase(name))) {
                columns.add(ColumnDefinition.plain(source.getValue(), new Column(name, DataType.STRING, false))
                        .readingHeader(name));
            }
        }
    }

    private static String lowerCase(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
