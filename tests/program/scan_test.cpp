// `morphflow scan` on folders that are laid out as the field's corpora are.

#include "tests/program/program.hpp"

namespace morphflow::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Scanning : public Program {
 protected:
  // Scanning reads no photo, so each file holds only its name.
  void lay_out(const Words& files) const {
    std::ranges::for_each(files, [&](const std::string& file) { scratch.write(file, file); });
  }

  Records scan(Words words, const std::string& manifest = "scanned.csv") {
    words.insert(words.begin(), "scan");
    const Ended ended = morphflow(words);
    EXPECT_EQ(ended.status, 0) << ended.err;
    summary = ended.err;
    scratch.write(manifest, ended.out);
    return table(manifest);
  }

  // For each row, its file's name and those of its values that are not empty.
  Words lines(const Words& words) {
    Words all;
    for (Record row : scan(words)) {
      EXPECT_TRUE(fs::exists(row["path"])) << row["path"];
      std::string& line = all.emplace_back(fs::path(row["path"]).filename());
      row["live"] = fs::path(row["live"]).filename();
      for (const char* column :
           {"label", "subject", "subject2", "live", "attempt", "tool", "dataset", "population", "split"}) {
        line += row[column].empty() ? "" : " " + row[column];
      }
      line += row["role"] == "live" ? " live" : "";
    }
    return all;
  }

  std::string summary;
};

TEST_F(Scanning, KnowsFrllFeretAndFrgcSideBySideAndSkipsStrays) {
  lay_out({"d/facelab_london/morph_opencv/001_002.jpg", "d/facelab_london/raw/001_03.jpg",
           "d/facelab_london/raw/001_08.JPG", "d/facelab_london/raw/._001_03.jpg", "d/Thumbs.db", "d/logo.png",
           "d/feret/morph_opencv/00741_941201_fa.png_00743_960530_fb.png.jpg",
           "d/feret/morph_facemorpher/00137_931230_fa_a.png_00075_931230_fb.png.jpg",
           "d/feret/morph_stylegan/00531_940519_fa_a_00176_931230_fa.jpg", "d/feret/raw/00741_941201_fb.jpg",
           "d/frgc/morph_opencv/04549d102.jpg_04553d101.jpg.jpg", "d/frgc/morph_stylegan/04451d102_04453d105.jpg",
           "d/frgc/raw/04549d70.jpg"});
  EXPECT_THAT(lines({"d"}),
              UnorderedElementsAre(
                  "001_002.jpg morph 001 002 opencv FRLL-Morphs london", "001_03.jpg bonafide 001 FRLL-Morphs london",
                  "001_08.JPG bonafide 001 FRLL-Morphs london live",
                  "00741_941201_fa.png_00743_960530_fb.png.jpg morph 00741 00743 opencv FERET-Morphs feret",
                  "00137_931230_fa_a.png_00075_931230_fb.png.jpg morph 00137 00075 facemorpher FERET-Morphs feret",
                  "00531_940519_fa_a_00176_931230_fa.jpg morph 00531 00176 stylegan FERET-Morphs feret",
                  "00741_941201_fb.jpg bonafide 00741 FERET-Morphs feret",
                  "04549d102.jpg_04553d101.jpg.jpg morph 04549 04553 opencv FRGC-Morphs frgc",
                  "04451d102_04453d105.jpg morph 04451 04453 stylegan FRGC-Morphs frgc",
                  "04549d70.jpg bonafide 04549 FRGC-Morphs frgc"));
  EXPECT_THAT(summary, AllOf(HasSubstr("FRLL-Morphs: 1 bona fide, 1 live, 1 morphs (1 opencv); 2 people"),
                             HasSubstr("1 photos could not be placed"), HasSubstr("2 files are skipped")));
}

TEST_F(Scanning, OneOddNameLeavesAKnownCorpusAsItIs) {
  lay_out({"d/morph_opencv/001_002.jpg", "d/bonafide/001_03.jpg", "d/bonafide/002_03.jpg", "d/bonafide/odd.jpg"});
  EXPECT_THAT(lines({"d"}), testing::Contains("001_002.jpg morph 001 002 opencv FRLL-Morphs london"));
}

TEST_F(Scanning, GivesEachCorpusOfLondonItsOwnBonaFidePhotos) {
  lay_out({"a/londondb_genuine_neutral_passport-scale_15kb/096_03_q59.jpg",
           "a/londondb_genuine_smiling_passport-scale_15kb/045_08_q47.jpg",
           "a/londondb_morph_combined_alpha0.5_passport-scale_15kb/029_03_123_03_alpha0.5_combined_morph_q55.jpg",
           "s/BonaFide/030_03.jpg", "s/BonaFide/030_08.jpg", "s/MIPGAN_II/030_08-vs-039_08.jpg"});
  EXPECT_THAT(
      lines({"a", "s/"}),
      UnorderedElementsAre("096_03_q59.jpg bonafide 096 AMSL london", "045_08_q47.jpg bonafide 045 AMSL london live",
                           "029_03_123_03_alpha0.5_combined_morph_q55.jpg morph 029 123 amsl AMSL london",
                           "030_03.jpg bonafide 030 SYN-MAD22 london", "030_08.jpg bonafide 030 SYN-MAD22 london",
                           "030_08-vs-039_08.jpg morph 030 039 MIPGAN_II SYN-MAD22 london"));
}

TEST_F(Scanning, LendsABonaFideFolderToCorporaOfMorphsAlone) {
  lay_out({"dim/morphs/dim_a/001_010.png", "mordiff/morphed/morphed_001_03_and_019_03.png", "neutral/001_03.jpg"});
  EXPECT_THAT(lines({"dim", "mordiff", "neutral"}),
              UnorderedElementsAre("001_010.png morph 001 010 dim_a DiM london", "001_03.jpg bonafide 001 DiM london",
                                   "morphed_001_03_and_019_03.png morph 001 019 mordiff MorDIFF london",
                                   "001_03.jpg bonafide 001 MorDIFF london"));
}

TEST_F(Scanning, ACorpusOfMorphsAloneCannotBeEvaluated) {
  draw_corpus();
  lay_out({"dim/morphs/dim_a/001_010.png"});
  scan({"dim"});
  EXPECT_THAT(summary, HasSubstr("cannot be evaluated"));
  const Ended ended = morphflow(
      {"check", shipped("handcrafted"), "manifest=corpus/manifest.csv", "test=scanned.csv", "eyes=landmarks"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.err, HasSubstr("no bona fide photos of 'DiM'"));
}

TEST_F(Scanning, KnowsTheHalvesAndSourcesOfSmdd) {
  lay_out({"d/m15k_t/morphed_img000184_img282038.png", "d/o25k_bf_t/img000001.png", "d/os25k_m_t/img000184.png",
           "d/m15k_e_cropped/morphed_img000005_img000006.png", "d/os25k_bf_e_cropped/img000007.png"});
  EXPECT_THAT(lines({"d"}),
              UnorderedElementsAre("morphed_img000184_img282038.png morph img000184 img282038 smdd SMDD smdd train",
                                   "img000001.png bonafide img000001 SMDD smdd train",
                                   "morphed_img000005_img000006.png morph img000005 img000006 smdd SMDD smdd test",
                                   "img000007.png bonafide img000007 SMDD smdd test"));
  EXPECT_FALSE(scan({"d/m15k_t", "d/o25k_bf_t"}).front().contains("split"));
}

TEST_F(Scanning, NamesThePeopleOfPlainFoldersOnlyIfEveryMorphBearsThemOut) {
  lay_out({"mine/Bona Fide/ann_1.png", "mine/Bona Fide/bob_1.png", "mine/morph/gan/ann_bob.png"});
  EXPECT_THAT(lines({"mine"}), UnorderedElementsAre("ann_1.png bonafide ann mine", "bob_1.png bonafide bob mine",
                                                    "ann_bob.png morph ann bob gan mine"));
  lay_out({"mine/morph/1-12.png"});
  EXPECT_THAT(lines({"mine"}), UnorderedElementsAre("ann_1.png bonafide mine", "bob_1.png bonafide mine",
                                                    "ann_bob.png morph gan mine", "1-12.png morph mine"));
  EXPECT_THAT(summary, HasSubstr("cannot be shown to be disjoint"));
}

TEST_F(Scanning, TakesColumnsFromTheGroupsOfPatterns) {
  lay_out({"x/lma/p7+p9.png", "x/p7.png", "x/notes.png"});
  EXPECT_THAT(lines({"--pattern", R"((?P<tool>\w+)/p(?<subject>\d+)\+p(?<subject2>\d+))", "--pattern",
                     R"(p(?<subject>\d+)\.png)", "x", "--dataset", "LMA", "--population", "celeba"}),
              UnorderedElementsAre("p7+p9.png morph 7 9 lma LMA celeba", "p7.png bonafide 7 LMA celeba"));
  EXPECT_EQ(morphflow({"scan", "x", "--pattern", "(?<subject>"}).status, 2);
}

TEST_F(Scanning, ReadsPairListsAsRevelioSavedThem) {
  lay_out({"d/morph_opencv/083_134.jpg", "d/morph_stylegan/083_134.jpg", "d/raw/083_03.jpg", "d/raw/083_08.jpg",
           "d/raw/134_08.jpg"});
  scratch.write("FRLL-opencv/BonafideAttemptIndex.txt", "083_08_q58.jpg\t083_03_q57.jpg");
  scratch.write("FRLL-opencv/Criminal_MorphAttemptIndex.txt",
                "083_134.jpg\t134_08_q52.jpg \r\n083_999.jpg\t083_08_q1.jpg\r\n");
  scratch.write("FRLL-opencv/Accomplice_MorphAttemptIndex.txt", "083_134.jpg 083_08_q58.jpg");
  EXPECT_THAT(lines({"d", "FRLL-opencv"}),
              UnorderedElementsAre("083_03.jpg bonafide 083 083_08.jpg FRLL-Morphs london",
                                   "083_134.jpg morph 083 134 134_08.jpg criminal opencv FRLL-Morphs london",
                                   "083_134.jpg morph 083 134 083_08.jpg accomplice opencv FRLL-Morphs london"));
  EXPECT_THAT(summary, HasSubstr("1 listed trials are left out for lack of a photo, such as 083_999.jpg"));
}

TEST_F(Scanning, FeiKeepsItsListedTrials) {
  const fs::path lists = fs::absolute(real_assets() / "../cases/couples/FEI");
  if (real_assets().empty() || !fs::exists(lists)) {
    GTEST_SKIP() << "there is no " << lists;
  }
  for (const char* list : {"bonafide.txt", "criminal.txt", "accomplice.txt"}) {
    std::ifstream file(lists / list);
    for (std::string name; file >> name;) {
      lay_out({"morph/" + name});
    }
  }
  scan({"morph", lists});
  EXPECT_THAT(summary, AllOf(HasSubstr("FEI-Morph: 400 bona fide, 24000 morphs"),
                             HasSubstr("12000 accomplice, 12000 criminal")));
  scratch.write("pairs.yaml",
                "nodes:\n  photos: {type: manifest, path: scanned.csv}\n  pairs: {type: pair, in: photos}");
  EXPECT_THAT(morphflow({"check", "pairs.yaml"}).err, HasSubstr("Pairs: 400 bona fide, 24000 morphs."));
}

TEST_F(Scanning, TrainingOnAmslAndTestingOnFrllIsRefused) {
  lay_out({"a/001_03_q59.jpg", "a/002_03_q59.jpg", "a/001_03_002_03_alpha0.5_combined_morph_q55.jpg",
           "a/001_03_q59.tem", "f/raw/001_03.jpg", "f/raw/003_03.jpg", "f/morph_opencv/001_003.jpg"});
  scan({"a"}, "amsl.csv");
  scan({"f"}, "frll.csv");
  const Ended ended = morphflow({"run", shipped("handcrafted"), "train=amsl.csv", "test=frll.csv", "eyes=landmarks"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.err, HasSubstr("leak: person 001"));
}

TEST_F(Scanning, PutsRightAListFromAnotherMachine) {
  lay_out({"here/real/a.jpg", "here/fake/b.jpg", "here/c.jpg", "here/real/d.jpg"});
  scratch.write(
      "list.csv",
      "image_path, label\nC:\\Users\\x\\real\\a.jpg, 1\nC:/Users/x/fake/b.jpg, 0\nC:/Users/x/real/c.jpg, 1\n");
  EXPECT_THAT(morphflow({"scan", "list.csv", "--root", "here"}).err, HasSubstr("which is the morph"));
  EXPECT_THAT(morphflow({"scan", "list.csv", "--morph-label", "0"}).err, HasSubstr("--root"));
  const Records rows = scan({"list.csv", "--root", "here", "--morph-label", "0"});
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].at("path"), scratch / "here/real/a.jpg");
  EXPECT_EQ(rows[0].at("label") + rows[1].at("label"), "bonafidemorph");
  EXPECT_EQ(rows[2].at("path"), scratch / "here/real/c.jpg");
  EXPECT_THAT(summary, HasSubstr("1 listed photos are not here"));
}

}  // namespace
}  // namespace morphflow::test
