<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loopopt</groupId>
    <artifactId>loopopt-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loopopt-agent</artifactId>
  <description>The Java agent and the command line</description>

  <dependencies>
    <dependency>
      <groupId>dev.loopopt</groupId>
      <artifactId>loopopt-optimizer</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loopopt</groupId>
      <artifactId>loopopt-native-x86</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy-agent</artifactId>
    </dependency>
    <!-- javac warns unless it can read the annotations of byte-buddy-agent. -->
    <dependency>
      <groupId>com.google.code.findbugs</groupId>
      <artifactId>jsr305</artifactId>
      <version>3.0.2</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loopopt</groupId>
      <artifactId>loopopt-samples</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jdt</groupId>
      <artifactId>ecj</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <finalName>loopopt</finalName>
              <shadedArtifactAttached>true</shadedArtifactAttached>
              <shadedClassifierName>all</shadedClassifierName>
              <minimizeJar>true</minimizeJar>
              <filters>
                <filter>
                  <artifact>dev.loopopt:*</artifact>
                  <!-- Kernels call classes that nothing else names. -->
                  <includes>
                    <include>**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/LICENSE</exclude>
                    <exclude>META-INF/NOTICE</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/licenses/**</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/proguard/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>org.objectweb.asm</pattern>
                  <shadedPattern>dev.loopopt.shaded.asm</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>net.bytebuddy</pattern>
                  <shadedPattern>dev.loopopt.shaded.bytebuddy</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.github.icedland.iced.x86</pattern>
                  <shadedPattern>dev.loopopt.shaded.iced</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>picocli</pattern>
                  <shadedPattern>dev.loopopt.shaded.picocli</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.google.gson</pattern>
                  <shadedPattern>dev.loopopt.shaded.gson</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Main-Class>dev.loopopt.cli.Main</Main-Class>
                    <!-- For the disassembly of `explain`. The JVM ignores it in an agent. -->
                    <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                    <Premain-Class>dev.loopopt.agent.Agent</Premain-Class>
                    <Agent-Class>dev.loopopt.agent.Agent</Agent-Class>
                    <Can-Retransform-Classes>true</Can-Retransform-Classes>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/LICENSE.txt</resource>
                  <file>${project.basedir}/../LICENSE</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/THIRD-PARTY.md</resource>
                  <file>${project.basedir}/../THIRD-PARTY.md</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <loopopt.jar>${project.build.directory}/loopopt.jar</loopopt.jar>
            <!-- Tests run on JDK 22 or later. Where Maven runs on an older one, they cover it too. -->
            <loopopt.otherJdk>${java.home}</loopopt.otherJdk>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
