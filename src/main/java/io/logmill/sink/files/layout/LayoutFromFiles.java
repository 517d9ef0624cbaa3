package io.logmill.sink.files.layout;

import io.logmill.api.DataFile;
import io.logmill.api.FileFormat;
import io.logmill.config.format.FormatKind;
import io.logmill.delivery.Failures;
import io.logmill.format.Footer;
import io.logmill.format.HivePaths;
import io.logmill.format.orc.OrcFormat;
import io.logmill.format.parquet.ParquetFormat;
import io.logmill.sink.files.FileSinkDefinition;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Works out the layout of a table that has no stored layout record, from the files that Logmill wrote there. */
final class LayoutFromFiles {
    /** Layouts change seldom, so files spread over the table's life show them all. */
    private static final int MAX_FILES_READ = 200;

    private static final Pattern OWN_FILE = Pattern.compile("part-(\\d{1,18})-[0-9a-f-]{36}\\.([^.]+).*");
    private static final Map<String, FormatKind> FORMATS = Map.of(
            "parquet", FormatKind.PARQUET,
            "orc", FormatKind.ORC,
            "txt", FormatKind.TEXT,
            "csv", FormatKind.TEXT,
            "jsonl", FormatKind.JSONL,
            "seq", FormatKind.SEQUENCEFILE,
            "rc", FormatKind.RCFILE,
            "b64", FormatKind.BASE64,
            "tsfile", FormatKind.TSFILE);

    private final Folder table;
    private final FileSinkDefinition sink;
    private final List<OwnFile> files = new ArrayList<>();

    private record OwnFile(String folder, String name, long createdMillis, FormatKind format) {}

    private LayoutFromFiles(Folder table, FileSinkDefinition sink) {
        this.table = table;
        this.sink = sink;
    }

    /** Null if there is no such file. Where the files disagree, the newest is right. */
    static @Nullable TableLayout read(Folder table, FileSinkDefinition sink) throws IOException {
        LayoutFromFiles reader = new LayoutFromFiles(table, sink);
        reader.collect("");
        TableLayout layout = null;
        List<OwnFile> files = spread(reader.files);
        for (OwnFile file : files) {
            TableLayout next = file.format() == files.get(files.size() - 1).format() ? reader.layoutOf(file) : null;
            if (next != null) {
                layout = layout == null || !layout.partitions().equals(next.partitions())
                        ? next
                        : layout.followedBy(next);
            }
        }
        return layout;
    }

    private void collect(String folder) throws IOException {
        List<OwnFile> here = new ArrayList<>();
        for (Folder.Entry entry : table.list(folder.replaceFirst("/$", ""))) {
            Matcher name = OWN_FILE.matcher(entry.name());
            if (entry.isFolder() && entry.name().indexOf('=') > 0) {
                collect(folder + entry.name() + "/");
            } else if (!entry.isFolder() && name.matches()) {
                here.add(new OwnFile(
                        folder, entry.name(), Long.parseLong(name.group(1)), formatOf(entry.name(), name.group(2))));
            }
        }
        files.addAll(spread(here));
        if (files.size() > 1_000 * MAX_FILES_READ) {
            files.retainAll(Set.copyOf(spread(files)));
        }
    }

    /** A plug-in may use any extension, even one of ours. */
    private FormatKind formatOf(String name, String extension) {
        FileFormat plugin = sink.plugin();
        return plugin != null && name.endsWith(plugin.extension())
                ? FormatKind.PLUGIN
                : FORMATS.getOrDefault(extension, FormatKind.PLUGIN);
    }

    /** The oldest, the newest and some at even steps between them, oldest first. */
    private static List<OwnFile> spread(List<OwnFile> all) {
        List<OwnFile> sorted = all.stream()
                .sorted(Comparator.comparingLong(OwnFile::createdMillis))
                .toList();
        return sorted.size() <= MAX_FILES_READ
                ? sorted
                : LongStream.range(0, MAX_FILES_READ)
                        .mapToObj(step -> sorted.get((int) (step * (sorted.size() - 1) / (MAX_FILES_READ - 1))))
                        .toList();
    }

    /** Null if the file has gone since it was listed. */
    private @Nullable TableLayout layoutOf(OwnFile file) throws IOException {
        Map<String, Optional<String>> partition = HivePaths.valuesIn(file.folder());
        List<String> partitions = List.copyOf(partition.keySet());
        Map<String, String> settings = new TreeMap<>(Map.of(TableLayout.FORMAT, TableLayout.lowerCase(file.format())));
        if (file.format() != FormatKind.PARQUET && file.format() != FormatKind.ORC) {
            return new TableLayout(partitions, settings, List.of(), Map.of(), List.of());
        }
        String path = file.folder() + file.name();
        try (SeekableByteChannel channel = table.open(path)) {
            DataFile data = new DataFile(channel, file.name(), partition, null);
            Footer footer =
                    file.format() == FormatKind.PARQUET ? ParquetFormat.readFooter(data) : OrcFormat.readFooter(data);
            Optional.ofNullable(footer.timestamps())
                    .ifPresent(kind -> settings.put(TableLayout.TIMESTAMPS, TableLayout.lowerCase(kind)));
            return new TableLayout(
                    partitions,
                    settings,
                    List.of(),
                    TableLayout.typesOf(footer.schema()),
                    footer.stored().stream().map(TableLayout::lowerCase).toList());
        } catch (IOException | RuntimeException e) {
            if (!table.exists(path)) {
                return null;
            }
            throw new IOException(
                    "Cannot learn the table's columns from " + table.location() + "/" + path
                            + ". If that file is damaged, move it away. " + Failures.describe(e),
                    e);
        }
    }
}
