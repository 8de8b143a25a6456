package mutility.runner;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes the project's modules named ones in each of its class loaders, as they are on the build's module path. The
 * libraries stay on the class path, where they keep warm, so every module reads them and is open to them. This needs
 * Java 9, and is compiled only for tests that need it.
 */
final class ModuleLayers implements Consumer<ProjectLoader> {
    private static final String DESCRIPTOR = "module-info.class";

    /** By module, in the order of the classpath. The first of its folders that has a descriptor describes it. */
    private final Map<String, List<String>> folders = new LinkedHashMap<>();
    private final Map<String, ModuleReference> references = new HashMap<>();
    private final Configuration configuration;

    /** Tests without a module of their own become part of the first one, and only what that needs is a module. */
    ModuleLayers(List<String> classpath) throws IOException {
        List<String> tests = new ArrayList<>();
        for (String folder : classpath) {
            if (new File(folder, DESCRIPTOR).isFile()) {
                List<String> own = folders.isEmpty() ? new ArrayList<>(tests) : new ArrayList<>();
                folders.computeIfAbsent(read(List.of(folder), Set.of()).name(), unseen -> own).add(folder);
            } else if (folders.isEmpty()) {
                tests.add(folder);
            }
        }
        for (List<String> own : folders.values()) {
            add(read(own, packages(own)));
        }
        List<String> roots = new ArrayList<>(folders.keySet()).subList(0, tests.isEmpty() ? folders.size() : 1);
        roots.addAll(addLibraries());
        ModuleFinder finder = new ModuleFinder() {
            @Override
            public Optional<ModuleReference> find(String name) {
                return Optional.ofNullable(references.get(name));
            }

            @Override
            public Set<ModuleReference> findAll() {
                return new HashSet<>(references.values());
            }
        };
        configuration = ModuleLayer.boot().configuration().resolveAndBind(finder, ModuleFinder.of(), roots);
    }

    /** The descriptor in one of these folders, with these packages besides those that it names. */
    private static ModuleDescriptor read(List<String> folders, Set<String> packages) throws IOException {
        Path file = folders.stream().map(it -> Paths.get(it, DESCRIPTOR)).filter(Files::exists).findFirst().get();
        Set<String> all = new HashSet<>(packages);
        try (InputStream named = Files.newInputStream(file); InputStream whole = Files.newInputStream(file)) {
            all.addAll(ModuleDescriptor.read(named).packages());
            return ModuleDescriptor.read(whole, () -> all);
        }
    }

    private static Set<String> packages(List<String> folders) throws IOException {
        Set<String> packages = new HashSet<>();
        for (String folder : folders) {
            Path top = Paths.get(folder);
            try (Stream<Path> files = Files.walk(top)) {
                files.filter(file -> file.toString().endsWith(".class"))
                        .map(file -> top.relativize(file.getParent()).toString().replace(File.separatorChar, '.'))
                        .filter(name -> !name.isEmpty() && !name.contains("-"))
                        .forEach(packages::add);
            }
        }
        return packages;
    }

    private void add(ModuleDescriptor descriptor) {
        references.put(descriptor.name(), new ModuleReference(descriptor, null) {
            @Override
            public ModuleReader open() throws IOException {
                throw new IOException("only the project's class loader reads " + descriptor.name());
            }
        });
    }

    /** Adds an empty module for each required library, and names them. One has the packages of their services. */
    private Set<String> addLibraries() {
        Set<String> libraries = new HashSet<>();
        Set<String> services = new HashSet<>();
        Set<String> known = new HashSet<>();
        for (ModuleReference reference : references.values()) {
            ModuleDescriptor module = reference.descriptor();
            module.requires().forEach(required -> libraries.add(required.name()));
            services.addAll(module.uses());
            module.provides().forEach(provided -> services.add(provided.service()));
            known.addAll(module.packages());
        }
        libraries.removeAll(references.keySet());
        for (Module module : ModuleLayer.boot().modules()) {
            libraries.remove(module.getName());
            known.addAll(module.getPackages());
        }
        Set<String> packages =
                services.stream().map(name -> name.substring(0, name.lastIndexOf('.'))).collect(Collectors.toSet());
        packages.removeAll(known);
        for (String library : libraries) {
            add(ModuleDescriptor.newAutomaticModule(library).packages(packages).build());
            packages = Set.of();
        }
        return libraries;
    }

    @Override
    public void accept(ProjectLoader loader) {
        ClassLoader empty = new ClassLoader(null) {};
        ModuleLayer.Controller layer = ModuleLayer.defineModules(
                configuration, List.of(ModuleLayer.boot()), name -> folders.containsKey(name) ? loader : empty);
        loader.moduleFolders.putAll(folders);
        for (Module module : layer.layer().modules()) {
            // A library may pass on any of the JDK's modules with `requires transitive`.
            ModuleLayer.boot().modules().forEach(other -> layer.addReads(module, other));
            for (ClassLoader other : List.of(loader, loader.getParent(), ClassLoader.getSystemClassLoader())) {
                layer.addReads(module, other.getUnnamedModule());
                module.getPackages().forEach(name -> layer.addOpens(module, name, other.getUnnamedModule()));
            }
        }
    }
}
